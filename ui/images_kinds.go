package ui

import (
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

func (r *imageReview) showKinds() {
	kinds := slices.Clone(r.review.Snapshot().Kinds)
	if len(kinds) == 0 {
		r.app.tell("This review has no record of the kinds that were read.")
		return
	}
	sortKinds(kinds)
	m := &menu{title: "Kinds", note: text.Number(len(r.unread)) + " unread"}
	for _, kind := range kinds {
		m.rows = append(m.rows, line{kindState(kind), plain.of(text.Number(kind.Objects)), plain.of(kindName(kind))})
	}
	m.columns = func(int) []column { return []column{{title: "STATE", width: 7}, {"OBJECTS", 9, true}, {title: "KIND"}} }
	m.footer = func(row int) []line {
		s := sheet{width: r.app.width}
		r.writeKind(&s, kinds[row], r.Skip != nil)
		return r.app.fitFooter(s.lines)
	}
	m.keys = []action{r.app.back()}
	if len(r.unread) > 0 && r.Skip != nil {
		m.keys = []action{{keySkip, "skip it", func() { r.skip(kinds[m.cursor]) }}, {keyReload, "try again", r.reload}, r.app.back()}
	}
	r.app.push(m)
}

func (r *imageReview) writeKind(s *sheet, kind model.KindStatus, canSkip bool) {
	switch kind.State {
	case model.KindFailed:
		s.say(danger, "Listing "+kindName(kind)+" "+kind.Problem+".")
		s.say(plain, r.adapt("It may name any image, so nothing can be deleted. Grant what `prune-review rbac` prints, or use --scan=workloads or --skip-kind."))
		if canSkip {
			s.say(plain, "Press S to skip it now: an image that only it names may then be deleted.")
		}
	case model.KindSkipped:
		s.say(caution, "It was skipped, so an image that only it names may be deleted.")
	case model.KindAbsent:
		s.say(plain, "The cluster does not serve it, or the dump lacks it.")
	case model.KindRead, model.KindReading:
		s.say(plain, "It was read, and what it names is protected.")
	}
}

func (r *imageReview) skip(kind model.KindStatus) {
	if kind.State != model.KindFailed {
		r.app.tell("Only a kind that failed can be skipped here.")
		return
	}
	r.Skip(kind.Resource)
	r.reloadThen(func() {
		if len(r.unread) > 0 {
			r.showKinds()
		}
		if !slices.ContainsFunc(r.unread, func(k model.KindStatus) bool { return k.Resource == kind.Resource }) {
			r.app.warn("Skipped %s. Next time, pass --skip-kind=%s.", kind.Resource, text.ShellWord(kind.Resource))
		}
	})
}
