package files

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"unique"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// planRest is a plan less its entries.
type planRest struct {
	planHead
	Revisions []revisionEntry `json:"revisions"`
	Images    []imageEntry    `json:"images"`
	Warnings  []string        `json:"warnings"`
}

// WritePlan writes a plan as a stream.
func WritePlan(w io.Writer, plan model.Plan, syntax Syntax) error {
	m := newMappingWriter(w, syntax)
	writeFields(m, planHead{
		Header: NewHeader(kindPlan), Cluster: plan.Cluster, Taken: plan.Taken.UTC(),
		Policy: plan.Policy, Inputs: plan.Inputs, Summary: plan.Summary,
	})
	writeList(m, "revisions", seq.Map(plan.Revisions, newRevisionEntry))
	writeList(m, "images", seq.Map(plan.Images, newImageEntry))
	writeList(m, "warnings", slices.Values(plan.Warnings))
	return m.close()
}

// ReadPlan reads a plan in JSON or YAML, which someone may have edited. Of each
// reason it keeps only Rule and UsedBy, and entries may share their Reasons.
func ReadPlan(path string) (model.Plan, error) {
	r, err := input.Open(path, 2*input.GiB)
	if err != nil {
		return model.Plan{}, err
	}
	defer r.Close()
	p := planReader{rest: planRest{planHead: planHead{Policy: model.DefaultPolicy()}}, reasons: map[string][]model.Reason{}}
	err = r.ReadEntries(input.Entries{
		Lists: map[string]func(input.Document) error{
			"revisions": eachValid(revisionEntry.check, p.addRevision),
			"images":    eachValid(imageEntry.check, p.addImage),
		},
		Rest: p.readRest,
	})
	if err != nil {
		return model.Plan{}, err
	}
	_, forRegistry := p.rest.Cluster.Registry()
	if forRegistry != (p.rest.Inputs.Registry != nil) {
		return model.Plan{}, input.Errorf(path, 0, `"cluster" and "inputs.registry" disagree on whether the plan is for a registry: make the plan again`)
	}
	if !forRegistry && p.notAStream != "" {
		return model.Plan{}, input.Errorf(path, 0, "%q is not a stream: expected namespace/name", p.notAStream)
	}
	return model.Plan{
		Cluster: p.rest.Cluster, Taken: p.rest.Taken, Policy: p.rest.Policy, Inputs: p.rest.Inputs,
		Summary: p.rest.Summary, Warnings: p.rest.Warnings, Revisions: p.revisions.all(), Images: p.images.all(),
	}, nil
}

type planReader struct {
	rest      planRest
	revisions chunks[model.PlanRevision]
	images    chunks[model.PlanImage]
	// notAStream is a name that only a registry's repository can have.
	notAStream string
	// reasons holds each list of reasons that names no user, by its rules.
	reasons map[string][]model.Reason
}

func (p *planReader) readRest(doc input.Document) error {
	err := cmp.Or(checkHeader(doc, kindPlan), checkEnd(doc), doc.Decode(&p.rest, "revisions", "images", "warnings", "reason"))
	if err != nil {
		return err
	}
	if input.Get(doc.Node(), "revisions") == nil {
		return doc.Errorf(`the plan has no "revisions"`)
	}
	return doc.ErrorAt(checkPolicy(p.rest.Policy, p.rest.Cluster), "policy")
}

// checkPolicy refuses what would turn a protection of the recorded policy off.
func checkPolicy(policy model.Policy, cluster model.Cluster) error {
	if policy.KeepTagRevisions < 0 || policy.KeepYoungerThan < 0 {
		return errors.New("keepTagRevisions or keepYoungerThan is negative: write 0 or more")
	}
	var faults []error
	for _, pin := range policy.Pins {
		_, err := pin.Target()
		if _, ok := cluster.Registry(); ok {
			_, err = pin.RepositoryTargets()
		}
		faults = append(faults, err)
	}
	return cmp.Or(faults...)
}

func (p *planReader) addRevision(e revisionEntry) {
	if !e.Stream.IsStream() {
		p.notAStream = e.Stream.String()
	}
	p.revisions.add(model.PlanRevision{
		Stream: sharedStream(e.Stream), Tag: e.Tag, Position: e.Revision, Digest: *e.Digest, Created: e.Created.UTC(), Age: e.Age,
		Action: model.Action(e.Action), Size: e.Size, Frees: e.Frees, Reasons: p.sharedReasons(e.Reasons),
	})
}

func (p *planReader) addImage(e imageEntry) {
	p.images.add(model.PlanImage{
		Digest: e.Digest, Stream: sharedStream(e.Stream), Untagged: e.Untagged, Created: e.Created.UTC(),
		Action: model.Action(e.Action), Size: e.Size, Frees: e.Frees, Reasons: p.sharedReasons(e.Reasons),
	})
}

func (p *planReader) sharedReasons(written []model.FindingReason) []model.Reason {
	key := make([]byte, 0, 128)
	hasUsers := false
	for _, reason := range written {
		key = append(append(key, reason.Rule...), 0)
		hasUsers = hasUsers || len(reason.UsedBy) > 0
	}
	if reasons, ok := p.reasons[string(key)]; len(written) == 0 || ok && !hasUsers {
		return reasons
	}
	reasons := make([]model.Reason, len(written))
	for i, reason := range written {
		reasons[i] = model.Reason{Rule: reason.Rule, UsedBy: reason.UsedBy}
	}
	if !hasUsers {
		p.reasons[string(key)] = reasons
	}
	return reasons
}

func sharedStream(name model.StreamName) model.StreamName { return unique.Make(name).Value() }
