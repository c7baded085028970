package tags

import (
	"errors"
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

// MarshalText implements encoding.TextMarshaler.
func (m Match) MarshalText() ([]byte, error) { return []byte(m), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Match) UnmarshalText(text []byte) error {
	if *m = Match(text); *m != MatchName && *m != MatchFull {
		return errors.New("expected name or full")
	}
	return nil
}

// Pushed is what a build pushed.
type Pushed struct {
	match  Match
	images map[string]*pushedImage
}

// pushedImage is every version of one image.
type pushedImage struct {
	refs []model.ImageRef
	tags []string // sorted
	// digests has the zero digest if the list gives none for some version.
	digests map[model.Digest]bool
}

// NewPushed indexes the references by image.
func NewPushed(refs []model.ImageRef, match Match) *Pushed {
	p := &Pushed{match: match, images: map[string]*pushedImage{}}
	for _, ref := range refs {
		whole := complete(ref)
		image := p.images[p.key(whole)]
		if image == nil {
			image = &pushedImage{tags: []string{}, digests: map[model.Digest]bool{}}
			p.images[p.key(whole)] = image
		}
		image.refs, image.digests[ref.Digest] = append(image.refs, ref), true
		if whole.Tag != "" {
			image.tags = append(image.tags, whole.Tag)
		}
	}
	for _, image := range p.images {
		slices.Sort(image.tags)
		image.tags = slices.Compact(image.tags)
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
	image := p.images[p.key(ref)]
	if image == nil {
		return model.NewAnswer(model.TagNotBuilt, "not-built", "the build pushed no image named "+p.key(ref))
	}
	answer := image.has(ref)
	answer.Tags = image.tags
	return answer
}

func (i *pushedImage) has(ref model.ImageRef) model.Answer {
	_, tagged := slices.BinarySearch(i.tags, ref.Tag)
	switch {
	case ref.Digest.IsZero() && tagged:
		return model.NewAnswer(model.TagOK, "pushed", "the build pushed this tag")
	case ref.Digest.IsZero():
		return model.NewAnswer(model.TagMissing, "other-tags", "the build never pushed this tag")
	case i.digests[ref.Digest]:
		return model.NewAnswer(model.TagOK, "pushed", "the build pushed this digest")
	case i.digests[model.Digest{}]:
		return model.NewAnswer(model.TagUnverified, "no-digests", "it is requested by digest, and the pushed list does not give this image's digests")
	}
	return model.NewAnswer(model.TagMissing, "other-digests", "the build pushed this image with other digests only")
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
	for key, image := range p.images {
		if named[key] {
			continue
		}
		for _, version := range image.refs {
			if version.Tag != "" {
				version.Digest = model.Digest{}
			}
			if !listed[version] {
				listed[version] = true
				findings = append(findings, model.Finding{
					Subject: version.String(), Verdict: model.TagUnused,
					Reasons:      []model.FindingReason{{Rule: "unused", Message: message}},
					RequestFacts: model.RequestFacts{PushedTags: image.tags},
				})
			}
		}
	}
	return findings
}
