package prune

import (
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Warnings returns what the user should know before trusting the verdicts. It
// leaves out what is only about streams that the policy's scope leaves alone.
func (r *Review) Warnings() []string {
	if !isScoped(r) {
		return r.warnings(r.inScope, func(string) bool { return true })
	}
	var streams []model.StreamName
	for i := range r.streams {
		if r.inScope(r.streams[i].Name) {
			streams = append(streams, r.streams[i].Name)
		}
	}
	return r.warnings(r.inScope, mayMeanOneOf(streams))
}

func (r *Review) warnings(cares concern, caresAboutInvalid func(reference string) bool) []string {
	warnings := slices.Clone(r.snapshot.Warnings)
	for _, kind := range r.snapshot.Unread() {
		warnings = append(warnings, fmt.Sprintf("listing %s %s, so an image marked for deletion may be in use", kind.Resource, kind.Problem))
	}
	for _, pin := range r.unmatchedPins {
		if !r.concernsPin(cares, pin) {
			continue
		}
		warnings = append(warnings, fmt.Sprintf("the pin %s matches no revision", pin.Ref))
	}
	broken := map[*model.Reference]bool{}
	for _, f := range r.faults {
		if f.verdict == model.Invalid && !r.policy.IgnoreInvalidRefs && caresAboutInvalid(f.ref.Text) {
			warnings = append(warnings, f.message())
		}
		broken[f.ref] = f.verdict == model.Broken && r.strength(f.ref) == model.InUse
	}
	return slices.Concat(warnings, r.teamWarnings, r.unlistedWarnings(cares, broken), r.guessWarnings(cares), r.midPushWarnings(cares))
}

// unlistedWarnings names the users of untagged images, who cannot pull. An
// unfinished run leaves those, and so does the wait after --untag-only.
func (r *Review) unlistedWarnings(cares concern, broken map[*model.Reference]bool) (warnings []string) {
	for e := Entry(r.revisions); int(e) < len(r.entries); e++ {
		holds := r.holdsOn(e)
		if i := slices.IndexFunc(holds, func(h hold) bool { return broken[h.ref] && !h.guessed }); i >= 0 && r.concernsEntry(cares, e) {
			warnings = append(warnings, fmt.Sprintf("%s names %s, which no stream lists: the image is kept, but cannot be pulled until it is restored or pushed again",
				userName(usage(holds[i].ref, nil)), holds[i].ref.Text))
		}
	}
	return warnings
}

// guessWarnings has a line for each stream whose untagged images are mentioned
// because one of them may be behind a removed tag.
func (r *Review) guessWarnings(cares concern) (warnings []string) {
	warned := map[Group]bool{}
	for e := Entry(r.revisions); int(e) < len(r.entries); e++ {
		if r.deleted[e] || warned[r.entries[e].group] || !r.concernsEntry(cares, e) {
			continue
		}
		holds := r.holdsOn(e)
		if i := slices.IndexFunc(holds, func(h hold) bool { return h.guessed && r.holdStrength(h) == model.Mentioned }); i >= 0 {
			warned[r.entries[e].group] = true
			warnings = append(warnings, fmt.Sprintf("untagged images of %s are kept: %s may be a removed tag that named one, and %s asks for it; restore the tag, drop the reference or mark the images",
				r.identify(e).stream, holds[i].ref.Text, userName(usage(holds[i].ref, nil))))
		}
	}
	return warnings
}
