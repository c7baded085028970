package images

import (
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) showKinds() {
	kinds := slices.Clone(r.review.Snapshot().Kinds)
	if len(kinds) == 0 {
		r.app.Tell("This review has no record of the kinds that were read.")
		return
	}
	screen.SortKinds(kinds)
	m := &screen.Menu{Title: "Kinds", Note: text.Number(len(r.analysis.unread)) + " unread"}
	for _, kind := range kinds {
		m.Rows = append(m.Rows, layout.Line{screen.KindState(kind), layout.Plain.Of(text.Number(kind.Objects)), layout.Plain.Of(text.Kind(kind))})
	}
	m.Columns = func(int) []layout.Column {
		return []layout.Column{{Title: "STATE", Width: 7}, layout.RightColumn("OBJECTS", 9), {Title: "KIND"}}
	}
	m.Footer = func(row int) []layout.Line {
		s := layout.Block{Width: r.app.Width}
		r.writeKind(&s, kinds[row], r.config.Skip != nil)
		return r.app.FitFooter(s.Lines)
	}
	m.Keys = []keys.Action{r.app.Back()}
	if len(r.analysis.unread) > 0 && r.config.Skip != nil {
		m.Keys = []keys.Action{keys.Skip.Does("skip it", func() { r.skip(kinds[m.Table.Cursor]) }), keys.Reload.Does("try again", r.reload), r.app.Back()}
	}
	r.app.Push(m)
}

func (r *reviewer) writeKind(s *layout.Block, kind model.KindStatus, canSkip bool) {
	switch kind.State {
	case model.KindFailed:
		s.Paragraph(layout.Danger, "Listing "+text.Kind(kind)+" "+kind.Problem+".")
		s.Paragraph(layout.Plain, r.adapt("It may name any image, so nothing can be deleted. Grant what `prune-review rbac` prints, or use --scan=workloads or --skip-kind."))
		if canSkip {
			s.Paragraph(layout.Plain, "Press S to skip it now: an image that only it names may then be deleted.")
		}
	case model.KindSkipped:
		s.Paragraph(layout.Caution, "It was skipped, so an image that only it names may be deleted.")
	case model.KindAbsent:
		s.Paragraph(layout.Plain, "The cluster does not serve it, or the dump lacks it.")
	case model.KindRead, model.KindReading:
		s.Paragraph(layout.Plain, "It was read, and what it names is protected.")
	}
}

func (r *reviewer) skip(kind model.KindStatus) {
	if kind.State != model.KindFailed {
		r.app.Tell("Only a kind that failed can be skipped here.")
		return
	}
	r.config.Skip(kind.Resource)
	r.reloadThen(func() {
		if len(r.analysis.unread) > 0 {
			r.showKinds()
		}
		if !slices.ContainsFunc(r.analysis.unread, func(k model.KindStatus) bool { return k.Resource == kind.Resource }) {
			r.app.Warn("Skipped %s. Next time, pass --skip-kind=%s.", kind.Resource, text.ShellWord(kind.Resource))
		}
	})
}
