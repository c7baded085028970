package tags

import (
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Match says when two references name the same image.
type Match string

// The ways to match.
const (
	// MatchName compares the last path segment: a build often pushes to another registry than its users pull from.
	MatchName Match = "name"
	MatchFull Match = "full"
)

// Pushed is what a build pushed.
type Pushed struct {
	match  Match
	images map[string][]model.ImageRef
}

// NewPushed indexes the references by image.
func NewPushed(refs []model.ImageRef, match Match) *Pushed {
	p := &Pushed{match: match, images: map[string][]model.ImageRef{}}
	for _, ref := range refs {
		key := p.key(complete(ref))
		p.images[key] = append(p.images[key], ref)
	}
	return p
}

func (p *Pushed) key(ref model.ImageRef) string {
	if p.match == MatchFull {
		return ref.Repository()
	}
	return lastSegment(ref.Path)
}

func (p *Pushed) answer(ref model.ImageRef) model.Answer {
	versions := p.images[p.key(ref)]
	if len(versions) == 0 {
		return model.NewAnswer(model.TagNotBuilt, "not-built", "the build pushed no image named "+p.key(ref))
	}
	tags := tagsOf(versions)
	answer := compareVersions(ref, versions, tags)
	answer.Tags = tags
	return answer
}

func compareVersions(ref model.ImageRef, versions []model.ImageRef, tags []string) model.Answer {
	switch {
	case ref.Digest.IsZero() && slices.Contains(tags, ref.Tag):
		return model.NewAnswer(model.TagOK, "pushed", "the build pushed this tag")
	case ref.Digest.IsZero() && len(tags) == 0:
		return model.NewAnswer(model.TagMissing, "other-tags", "the build pushed this image by digest only")
	case ref.Digest.IsZero():
		return model.NewAnswer(model.TagMissing, "other-tags", "the build never pushed this tag")
	case slices.ContainsFunc(versions, func(v model.ImageRef) bool { return v.Digest == ref.Digest }):
		return model.NewAnswer(model.TagOK, "pushed", "the build pushed this digest")
	case slices.ContainsFunc(versions, func(v model.ImageRef) bool { return v.Digest.IsZero() }):
		return model.NewAnswer(model.TagUnverified, "no-digests", "it is requested by digest, and the pushed list does not give this image's digests")
	}
	return model.NewAnswer(model.TagMissing, "other-digests", "the build pushed this image with other digests only")
}

func tagsOf(versions []model.ImageRef) []string {
	tags := []string{}
	for _, version := range versions {
		if tag := complete(version).Tag; tag != "" {
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// unused gives a finding for each pushed reference whose image no request names.
func (p *Pushed) unused(requests []model.Request) []model.Finding {
	message := "no request names this image; that is no reason to delete it, since a wrong request may have meant it"
	named := map[string]bool{}
	for _, request := range requests {
		ref, _ := parse(request)
		named[p.key(ref)] = true
	}
	var findings []model.Finding
	listed := map[model.ImageRef]bool{}
	for key, versions := range p.images {
		if named[key] {
			continue
		}
		tags := tagsOf(versions)
		for _, version := range versions {
			if version.Tag != "" {
				version.Digest = model.Digest{}
			}
			if !listed[version] {
				listed[version] = true
				findings = append(findings, model.Finding{
					Subject: version.String(), Verdict: model.TagUnused,
					Reasons:      []model.FindingReason{{Rule: "unused", Message: message}},
					RequestFacts: model.RequestFacts{PushedTags: tags},
				})
			}
		}
	}
	return findings
}
