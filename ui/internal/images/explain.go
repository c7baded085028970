package images

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) Explain(id int) (title string, write func(*layout.Block)) {
	switch {
	case id == sharedRow:
		return r.path(r.listed.group) + " > " + sharedName, r.writeShared
	case !r.listed.entries:
		return r.path(prune.Group(id)), func(s *layout.Block) { r.writeGroup(s, prune.Group(id)) }
	}
	row := r.review.Row(prune.Entry(id))
	return content.RevisionName(row), func(s *layout.Block) { r.writeEntry(s, prune.Entry(id)) }
}

func (r *reviewer) writeShared(s *layout.Block) {
	g := r.review.Group(r.listed.group)
	s.Heading(text.Size(g.SharedStored) + " is in layers that several of these rows hold, and nothing outside them.")
	s.BlankLine()
	s.Paragraph(layout.Plain, "They count here and for no row, so that the rows add up. A layer is deleted only with all its holders, which frees "+text.Size(g.SharedFreed)+" here.")
}

func (r *reviewer) writeEntry(s *layout.Block, e prune.Entry) {
	x, row := r.review.ExplainBriefly(e), r.review.Row(e)
	screen.WriteVerdict(s, content.Verdict(r.review, e), text.Sentence(text.Why(x.Reasons)))
	if warning := risk(r.review, e); warning != "" {
		s.Alert(layout.Caution, text.Sentence(warning))
	}
	content.WriteHolders(s, x, r.review.Snapshot().Taken)
	r.writeImage(s, x, row, r.review.WouldFree(e))
	writeChecks(s, x.Checks, x.Verdict)
	content.WriteLayers(s, x)
	s.BlankLine()
	r.writeAdvice(s, x, row, r.review.WouldFree(e))
}

// writeImage says what is in an image. frees is the figure of the FREES column.
func (r *reviewer) writeImage(s *layout.Block, x model.Explanation, row prune.Row, frees int64) {
	if x.Digest.IsZero() {
		return
	}
	s.Heading("Image")
	s.Item(layout.Faint, x.Digest.String())
	s.Item(layout.Plain, strings.Join(append([]string{text.Dated(row.Created, row.Age), text.Size(x.Size)}, x.Platforms...), ", "))
	content.WriteLabels(s, x.Content)
	switch {
	case x.Imported:
		s.Item(layout.Plain, "It was imported, so its layers may not be stored here.")
	case r.review.Policy().KeepBlobs:
		s.Item(layout.Plain, "The policy leaves the registry alone, so it frees nothing.")
	case frees > 0:
		s.Item(layout.Plain, text.Size(frees)+" is only in this revision.")
	case slices.ContainsFunc(x.Content.Layers, func(l model.Layer) bool { return l.Others == 0 && l.Size > 0 }):
		s.Item(layout.Plain, "Another row has this image too, so alone it frees nothing.")
	default:
		s.Item(layout.Plain, "No layer is its own, so alone it frees nothing.")
	}
}

// writeChecks gives the rules that apply, and folds the others into a line.
func writeChecks(s *layout.Block, checks []model.Check, verdict model.Verdict) {
	tones := [...]layout.Tone{model.Locks: layout.Good, model.Keeps: layout.Good, model.Deletes: layout.Danger, model.Informs: layout.Plain}
	var rows []layout.Line
	var others []string
	for _, check := range checks {
		rule, fact, flag := text.Check(check)
		if !check.Applies {
			others = append(others, rule)
			continue
		}
		effect, t := tones[check.Effect].Of(text.Effect(check, verdict)), layout.Plain
		if check.Overruled(verdict) {
			effect.Tone, t = layout.Faint, layout.Faint
		}
		if fact != "" {
			rule += ": " + fact
		}
		if flag != "" {
			rule += " (" + flag + ")"
		}
		rows = append(rows, layout.Line{effect, t.Of(rule)})
	}
	if len(others) > 0 {
		rows = append(rows, layout.Line{layout.Faint.Of("not"), layout.Faint.Of(strings.Join(others, "; "))})
	}
	s.Section("Rules", "ll", rows)
}

func (r *reviewer) writeAdvice(s *layout.Block, x model.Explanation, row prune.Row, frees int64) {
	aim := "To delete it"
	if frees > 0 {
		aim = "To free " + text.Size(frees)
	}
	used := slices.IndexFunc(x.Reasons, func(r model.Reason) bool { return r.Rule == model.RuleInUse && len(r.UsedBy) > 0 })
	switch {
	case x.Verdict == model.VerdictDelete:
		s.Paragraph(layout.Plain, "To keep it this time, press space. To keep it in later runs too, press p.")
	case used >= 0:
		s.Paragraph(layout.Plain, aim+", point its workloads at another image, then press r.")
		if user := x.Reasons[used].UsedBy[0]; user.Source == "" {
			s.Command(r.AdaptCommand(inspectCommand(user)))
		}
	case x.Verdict == model.VerdictPinned:
		s.Paragraph(layout.Plain, aim+", take the pin out of its file or its stream's annotation, and reload.")
	case row.Locked:
		s.Paragraph(layout.Plain, "It cannot be marked while a rule above locks it.")
	default:
		s.Paragraph(layout.Plain, aim+", press space.")
	}
}

func (r *reviewer) showLayers(id int) {
	if id != sharedRow {
		content.ShowLayers(r.app, r, prune.Entry(id))
	}
}

func inspectCommand(user model.Usage) string {
	return text.ObjectCommand("get", user.Object()) + " -o yaml"
}
