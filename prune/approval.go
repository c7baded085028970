package prune

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

type tagKey struct {
	stream model.StreamName
	name   string
}

// revisionID tells the revisions of one tag apart, as model.Revision.Is does.
type revisionID struct {
	digest  model.Digest
	created int64
}

type revisionKey struct {
	tagKey
	revisionID
}

func idOf(revision model.Revision) revisionID {
	return revisionID{revision.Digest, revision.Created.Unix()}
}

func (id identity) key() revisionKey {
	if id.timeless {
		id.created = time.Time{}
	}
	return revisionKey{tagKey{id.stream, id.tag}, revisionID{id.digest, id.created.Unix()}}
}

// mention is one string in one object.
type mention struct {
	object            model.ObjectID
	source, reference string
}

func (r *Review) mentions(e Entry) []mention {
	var all []mention
	for _, h := range r.holdsOn(e) {
		if r.holdStrength(h) == model.Mentioned {
			for ref := range r.replicas.standsFor(h.ref) {
				all = append(all, mention{ref.User.ObjectID, ref.User.Source, ref.Text})
			}
		}
	}
	return all
}

// grant is the permission to delete one revision or image.
type grant struct {
	// known is the rules that the plan listed: the approver saw them.
	known RuleSet
	// keptDuplicates counts the kept revisions of the tag with the same digest and time.
	keptDuplicates int32
	newest         bool
	// imageless is set when it was approved because its Image did not exist.
	imageless bool
	// byHand is set for an image that was staying until someone changed an action
	// to delete in the plan's file.
	byHand bool
}

// tagGrant is what a plan does with a tag.
type tagGrant struct {
	id        int32
	keepsSome bool
	// head is the rules listed for its newest revision, if that goes.
	head        RuleSet
	removesHead bool
}

type grantKey struct {
	tag int32
	revisionID
}

// Approval is an upper bound on what may be deleted. It never changes.
type Approval struct {
	taken     time.Time
	tags      map[tagKey]*tagGrant
	revisions map[grantKey]*grant
	images    map[model.Digest]*grant
	overruled map[mention]bool
	// manifests holds what each repository loses. It is nil unless the plan is for any registry.
	manifests map[model.ManifestRef]bool
	// keptImages are the entries under "images" that stay.
	keptImages map[model.Digest]bool
	expected   expectation
	// guards are the keeping rules that spare an approved entry, if they have
	// come to apply since it was approved.
	guards RuleSet
}

var (
	// needRules say that something needs an entry. The rules of count and age are
	// not among them, since each push changes the positions, and time passes.
	needRules = setOf(model.RuleMentioned, model.RuleSignature, model.RuleAlias, model.RuleMissingRequest,
		model.RuleTagStays, model.RuleImportedAgain, model.RuleImported)
	// Where only these empty a tag, its spec entry stays, as with oc.
	ocRules       = setOf(model.RuleOldRevision, model.RuleOverSizeLimit, model.RuleMissingImage)
	wholeTagRules = setOf(model.RulePruneTags, model.RuleSignedGoes)
	marked        = setOf(model.RuleMarkedByUser)
	tagDue        = setOf(model.RulePruneTags)
	imageMissing  = setOf(model.RuleMissingImage)
	keptByUser    = setOf(model.RuleKeptByUser)
)

func newApproval(taken time.Time) *Approval {
	return &Approval{
		taken: taken, tags: map[tagKey]*tagGrant{}, revisions: map[grantKey]*grant{}, images: map[model.Digest]*grant{},
		overruled: map[mention]bool{}, keptImages: map[model.Digest]bool{}, guards: needRules,
	}
}

// noteOverruled notes the mentions that the approver overruled, and returns the rules.
func (a *Approval) noteOverruled(reasons []model.Reason) RuleSet {
	for _, reason := range reasons {
		if reason.Rule == model.RuleMentioned {
			for _, u := range reason.UsedBy {
				a.overruled[mention{u.Object(), u.Source, u.Reference}] = true
			}
		}
	}
	return rulesOf(reasons)
}

func rulesOf(reasons []model.Reason) (set RuleSet) {
	for _, reason := range reasons {
		if i := slices.IndexFunc(rules, func(r rule) bool { return r.name == reason.Rule }); i >= 0 {
			set |= 1 << i
		}
	}
	return set
}

func (a *Approval) addGrant(key revisionKey, newest bool, known RuleSet) {
	t := a.tags[key.tagKey]
	if t == nil {
		t = &tagGrant{id: int32(len(a.tags))}
		a.tags[key.tagKey] = t
	}
	if newest {
		t.removesHead, t.head = true, known
	}
	at := grantKey{t.id, key.revisionID}
	if a.revisions[at] == nil {
		a.revisions[at] = &grant{}
	}
	g := a.revisions[at]
	g.known |= known
	g.newest, g.imageless = g.newest || newest, g.known&imageMissing != 0
}

func (a *Approval) noteKept(key revisionKey) {
	if t := a.tags[key.tagKey]; t != nil {
		t.keepsSome = true
		if g := a.revisions[grantKey{t.id, key.revisionID}]; g != nil {
			g.keptDuplicates++
		}
	}
}

// grantsFor returns the grant of each of a tag's revisions, nil where it has none.
func (a *Approval) grantsFor(key tagKey, revisions []model.Revision) []*grant {
	t := a.tags[key]
	if t == nil {
		return nil
	}
	grants := make([]*grant, len(revisions))
	passed := map[*grant]int32{}
	for i, revision := range revisions {
		if a.manifests != nil {
			revision.Created = time.Time{}
		}
		g := a.revisions[grantKey{t.id, idOf(revision)}]
		if g != nil && g.keptDuplicates > 0 && passed[g] < g.keptDuplicates {
			passed[g]++
			continue
		}
		grants[i] = g
	}
	return grants
}

// covers reports whether the image is approved, and is still the one that was.
func (a *Approval) covers(image *model.Image) bool {
	return a.images[image.Digest] != nil && !image.Created.After(a.taken)
}
