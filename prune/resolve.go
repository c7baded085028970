package prune

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// resolver turns references into holds.
type resolver struct {
	catalog *catalog
	locator locator
	holds   []hold
	faults  []fault
	// requests are the references to tags that may have been removed.
	requests []tagRequest
	// configs are the bare digests that may be an image's config.
	configs map[model.Digest][]*model.Reference
}

func newResolver(c *catalog) *resolver {
	return &resolver{catalog: c, locator: newLocator(c), configs: map[model.Digest][]*model.Reference{}}
}

func resolveAll(c *catalog) resolved {
	r := newResolver(c)
	users, folded := foldReplicas(c.snapshot.References)
	for _, refs := range users {
		for i := range refs {
			if !c.isTrashHold(&refs[i]) {
				r.resolve(&refs[i])
			}
		}
	}
	r.resolveRemovedTags()
	r.resolveSpecTags()
	r.resolveConfigs()
	r.mentionMirrored()

	result := resolved{
		holds: make([]hold, len(r.holds)), firstHold: make([]int32, len(c.entries)+1),
		faults: folded.unfold(r.faults), replicas: folded, dependencies: findDependencies(r.locator),
	}
	for _, h := range r.holds {
		result.firstHold[h.entry]++
	}
	for e := range c.entries {
		result.firstHold[e+1] += result.firstHold[e]
	}
	for _, h := range slices.Backward(r.holds) {
		result.firstHold[h.entry]--
		result.holds[result.firstHold[h.entry]] = h
	}
	for e := range Entry(len(c.entries)) {
		slices.SortStableFunc(result.holdsOn(e), compareHolds)
	}
	for i := range c.streams {
		slices.SortStableFunc(c.streams[i].missingRequests, compareHolds)
	}
	return result
}

func (r *resolver) resolve(ref *model.Reference) {
	text := strings.TrimSpace(ref.Text)
	if text == "" {
		return // waiting for a trigger
	}
	switch ref.Form {
	case model.PullSpec, model.Found:
		r.resolvePullSpec(ref, text)
	case model.ImageID:
		r.resolveImageID(ref, text)
	case model.StreamTag, model.StreamImage, model.EveryTag:
		r.resolveStreamName(ref, text)
	case model.WholeStream:
		r.resolveWholeStream(ref, text)
	}
}

func (r *resolver) resolvePullSpec(ref *model.Reference, text string) {
	spec, err := model.ParseImageRef(ref.Text)
	if err == nil {
		r.pull(ref, spec, ref.Stock && spec.Host != "")
		return
	}
	r.addFault(ref, model.Invalid, err.Error())
	// What was meant still counts: stray spaces, a scheme, capitals.
	meant := slices.Collect(model.FindImageRefs(text))
	meant = slices.AppendSeq(meant, model.FindImageRefs(strings.ToLower(text)))
	if spec, err := model.ParseImageRef(text); err == nil {
		meant = append(meant, spec)
	}
	for i, spec := range meant {
		if !slices.Contains(meant[:i], spec) {
			r.addHolds(ref, r.locator.candidates(ref, spec), spec.Tag, spec.Digest, false)
		}
	}
}

func (r *resolver) pull(ref *model.Reference, spec model.ImageRef, seenByOC bool) {
	if spec.Path == "" {
		r.configs[spec.Digest] = append(r.configs[spec.Digest], ref)
	}
	if name, isStream := spec.Stream(); isStream && spec.Digest.IsZero() && !isPublic(spec.Host) {
		r.requestFromDeletedStream(ref, name, spec.Tag)
	}
	candidates := r.locator.candidates(ref, spec)
	if r.addHolds(ref, candidates, spec.Tag, spec.Digest, seenByOC) {
		return
	}
	if _, isStream := spec.Stream(); isStream && r.locator.hosts[spec.Host] || slices.ContainsFunc(candidates, func(c candidate) bool { return !c.fallback }) {
		r.addUnservedFault(ref, candidates, spec.Digest.IsZero())
	}
}

func (r *resolver) resolveImageID(ref *model.Reference, text string) {
	if _, rest, ok := strings.Cut(text, "://"); ok {
		text = rest
	}
	if !strings.ContainsAny(text, ":/") {
		text = "sha256:" + text
	}
	for spec := range model.FindImageRefs(text) {
		if spec.Digest.IsZero() {
			continue
		}
		r.holdAll(hold{ref: ref, via: runsDigest, by: byLooseImage}, spec.Digest, r.catalog.servingEntries(spec.Digest))
		if spec.Path == "" {
			r.configs[spec.Digest] = append(r.configs[spec.Digest], ref)
		}
	}
}

func (r *resolver) resolveConfigs() {
	if len(r.configs) == 0 {
		return
	}
	for i := range r.catalog.images {
		image := &r.catalog.images[i]
		for _, ref := range r.configs[image.Config] {
			r.holdAll(hold{ref: ref, via: runsConfig, by: byLooseImage}, image.Digest, r.catalog.servingEntries(image.Digest))
		}
	}
}

func (r *resolver) resolveStreamName(ref *model.Reference, text string) {
	name, prefix, pinned := strings.Cut(text, "@")
	name, tagName, _ := strings.Cut(name, ":")
	streams := r.locator.named(ref, name)
	if s := r.locator.streamAt(model.ImageRef{Path: name}); s != nil {
		streams = []*stream{s} // written as namespace/name
	}
	var candidates []candidate
	for _, s := range streams {
		candidates = append(candidates, candidate{stream: s})
	}
	served := false
	switch {
	case ref.Form == model.EveryTag:
		r.holdStreams(hold{ref: ref}, candidates, 1)
		for _, c := range candidates {
			r.addTagRequest(ref, c, "*")
		}
		return
	case pinned && prefix != "":
		for _, digest := range r.catalog.digestsStarting(prefix) {
			served = r.addHolds(ref, candidates, "", digest, ref.Stock) || served
		}
	default:
		r.requestFromDeletedStream(ref, model.StreamName{Namespace: lookupNamespace(ref), Name: name}, tagName)
		served = r.addHolds(ref, candidates, tagName, model.Digest{}, ref.Stock)
	}
	if !served && lookupNamespace(ref) != "" {
		r.addUnservedFault(ref, candidates, !pinned)
	}
}

func (r *resolver) resolveWholeStream(ref *model.Reference, text string) {
	spec, err := model.ParseImageRef(text)
	if err != nil {
		return
	}
	candidates := r.locator.candidates(ref, spec)
	r.holdStreams(hold{ref: ref, via: wholeStream}, candidates, len(r.catalog.entries))
	for _, c := range candidates {
		r.addTagRequest(ref, c, model.Glob(cmp.Or(spec.Tag, "*")))
	}
}

// resolveSpecTags holds what another stream has yet to copy or import from.
// What it has copied already needs no source, unless it still points there.
func (r *resolver) resolveSpecTags() {
	forms := map[model.SourceKind]model.Form{model.FromDockerImage: model.Found, model.FromStreamTag: model.StreamTag, model.FromStreamImage: model.StreamImage}
	for i := range r.catalog.tags {
		t := &r.catalog.tags[i]
		if t.Spec == nil || len(t.Revisions) > 0 && !t.Spec.Scheduled || t.stream.aliasTarget(t.Spec) != nil {
			continue
		}
		id := model.ObjectID{Group: "image.openshift.io", Kind: "ImageStream", Namespace: t.stream.Name.Namespace, Name: t.stream.Name.Name}
		holds, faults := len(r.holds), len(r.faults)
		r.resolve(&model.Reference{
			User: &model.User{ObjectID: id, Phase: model.Dormant}, Field: "spec.tags[" + t.Name + "].from",
			Text: t.Spec.From, Namespace: t.Spec.Namespace, Form: forms[t.Spec.Kind],
		})
		others := slices.DeleteFunc(r.holds[holds:], func(h hold) bool { return r.catalog.streamOf(h.entry) == t.stream || h.by == byLooseImage })
		r.holds, r.faults = r.holds[:holds+len(others)], r.faults[:faults]
	}
}
