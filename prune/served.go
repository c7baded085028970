package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Served says whether the streams serve each of the snapshot's references that
// is pulled from the integrated registry. It leaves out those that are pulled
// from elsewhere. hosts are further names of that registry.
func Served(snapshot *model.Snapshot, hosts ...string) map[*model.Reference]model.Answer {
	r := newResolver(newCatalog(snapshot))
	for _, host := range hosts {
		r.locator.hosts[host] = true
	}
	answers := map[*model.Reference]model.Answer{}
	for i := range snapshot.References {
		if answer, ok := r.serves(snapshot.References[i]); ok {
			answers[&snapshot.References[i]] = answer
		}
	}
	return answers
}

func (r *resolver) serves(ref model.Reference) (model.Answer, bool) {
	if ref.Form == model.Found {
		ref.Form = model.PullSpec // so that it is reported
	}
	r.holds, r.faults = r.holds[:0], r.faults[:0]
	r.resolve(&ref)
	var candidates []candidate
	if spec, err := model.ParseImageRef(ref.Text); err == nil && ref.Form == model.PullSpec {
		// An outside image may have a stream's path by chance.
		candidates = slices.DeleteFunc(r.locator.candidates(&ref, spec), func(c candidate) bool { return c.fallback && c.via == "" })
	}
	if len(r.faults) > 0 {
		answer := model.NewAnswer(model.TagMissing, "not-in-stream", r.faults[0].problem)
		if len(candidates) > 0 {
			answer.Tags = candidates[0].stream.servedTags()
		}
		return answer, r.faults[0].verdict == model.Broken
	}
	served := slices.ContainsFunc(r.holds, func(h hold) bool {
		return ref.Form != model.PullSpec || slices.ContainsFunc(candidates, func(c candidate) bool { return c.stream == r.catalog.streamOf(h.entry) })
	})
	return model.NewAnswer(model.TagOK, "in-stream", "its image stream serves it"), served
}

func (s *stream) servedTags() (names []string) {
	for _, t := range s.tags {
		if len(t.Revisions) > 0 {
			names = append(names, t.Name)
		}
	}
	return names
}
