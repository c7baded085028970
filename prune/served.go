package prune

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Served says whether the streams serve each of the snapshot's references that
// is pulled from the integrated registry. It leaves out those that are pulled
// from elsewhere. hosts are further names of that registry.
func Served(snapshot *model.Snapshot, hosts ...string) map[*model.Reference]model.Answer {
	r := resolver{locator: newLocator(newCatalog(snapshot)), configs: map[model.Digest][]*model.Reference{}}
	for _, host := range hosts {
		r.hosts[host] = true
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
	var places []place
	if spec, err := model.ParseImageRef(ref.Text); err == nil && ref.Form == model.PullSpec {
		// An outside image may have a stream's path by chance.
		places = slices.DeleteFunc(r.places(&ref, spec), func(p place) bool { return p.fallback && p.via == "" })
	}
	if len(r.faults) > 0 {
		answer := model.NewAnswer(model.TagMissing, "not-in-stream", r.faults[0].problem)
		if len(places) > 0 {
			answer.Tags = places[0].stream.servedTags()
		}
		return answer, r.faults[0].verdict == model.Broken
	}
	served := slices.ContainsFunc(r.holds, func(h hold) bool {
		return ref.Form != model.PullSpec || slices.ContainsFunc(places, func(p place) bool { return p.stream == r.streamOf(h.entry) })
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
