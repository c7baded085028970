package images

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (r *reviewer) Explain(id int) (title string, write func(*layout.Block)) {
	switch {
	case id == sharedRow:
		return r.path(r.listed.group) + " > " + sharedName, r.writeShared
	case !r.listed.entries:
		return r.path(prune.Group(id)), func(s *layout.Block) { writeGroup(s, r.review.Group(prune.Group(id))) }
	}
	row := r.review.Row(prune.Entry(id))
	title = r.path(row.Group) + " > " + row.Digest.Short()
	if row.Tag != "" {
		title = fmt.Sprintf("%s > %s #%d", r.path(row.Group), row.Tag, row.Position)
	}
	return title, func(s *layout.Block) { r.writeEntry(s, prune.Entry(id)) }
}

func (r *reviewer) writeShared(s *layout.Block) {
	g := r.review.Group(r.listed.group)
	s.Heading(text.Size(g.SharedStored) + " is in layers that several of these rows hold, and nothing outside them.")
	s.BlankLine()
	s.Paragraph(layout.Plain, "They count here and for no row, so that the rows add up. A layer goes only when all its holders go, which frees "+text.Size(g.SharedFreed)+" here.")
}

func writeGroup(s *layout.Block, g prune.GroupInfo) {
	s.Heading(describeGroup(g))
	s.BlankLine()
	if g.Untagged {
		s.Paragraph(layout.Plain, "No stream lists these images. They are grouped by where they were first pushed.")
	}
	s.Paragraph(layout.Plain, "These bytes are in layers that nothing outside "+g.Name+" holds. The rest of its images' size is in a "+sharedName+" row further up.")
}

func (r *reviewer) writeEntry(s *layout.Block, e prune.Entry) {
	x, row := r.review.Explain(e), r.review.Row(e)
	screen.WriteVerdict(s, verdictOf(row), text.Sentence(text.Why(x.Reasons)))
	if warning := risk(r.review, e); warning != "" {
		s.Alert(layout.Caution, text.Sentence(warning))
	}
	for _, check := range x.Checks {
		screen.WriteUsers(s, text.UsersHeading(check.Rule), check.UsedBy)
	}
	writeChecks(s, x.Checks, x.Verdict)
	writeStorage(s, x, row)
	s.BlankLine()
	r.writeAdvice(s, x, row)
}

func writeChecks(s *layout.Block, checks []model.Check, verdict model.Verdict) {
	tones := [...]layout.Tone{model.Locks: layout.Good, model.Keeps: layout.Good, model.Deletes: layout.Danger, model.Informs: layout.Plain}
	rows := make([]layout.Line, len(checks))
	for i, check := range checks {
		effectTone, t := layout.Faint, layout.Faint
		if check.Applies && !check.Overruled(verdict) {
			effectTone, t = tones[check.Effect], layout.Plain
		}
		rule, fact, flag := text.Check(check)
		rows[i] = layout.Line{effectTone.Of(text.Effect(check, verdict)), t.Of(rule), t.Of(fact), layout.Faint.Of(flag)}
	}
	s.Heading("Rules")
	s.Grid("llll", rows)
}

func writeStorage(s *layout.Block, x model.Explanation, row prune.Row) {
	if x.Digest.IsZero() {
		return
	}
	s.Heading("Image")
	s.Item(layout.Plain, x.Digest.String())
	facts := []string{pushed(row)}
	if blobs := x.Own.Blobs + x.InStream.Blobs + x.Elsewhere.Blobs; blobs > 0 {
		facts = append(facts, text.Size(x.Size)+" in "+text.Count(blobs, "blob"))
	}
	s.Item(layout.Plain, strings.Join(append(facts, x.Platforms...), ", "))
	if x.Imported {
		s.Item(layout.Plain, "It was imported, so its blobs may not be stored here.")
	}
	var rows []layout.Line
	add := func(share model.Share, whose string) {
		if share.Blobs > 0 {
			bar := layout.Accent.Of(layout.Bar(s.Width/8, share.Bytes, x.Size))
			rows = append(rows, layout.Line{bar, layout.Plain.Of(text.Size(share.Bytes)), layout.Plain.Of(text.Count(share.Blobs, "blob") + " " + whose)})
		}
	}
	add(x.Own, "that no other kept image has")
	add(x.InStream, "shared with "+text.Count(x.InStream.Images, "kept image")+" in this stream")
	add(x.Elsewhere, "shared with "+text.Count(x.Elsewhere.Images, "kept image")+" elsewhere")
	s.Grid("lrl", rows)
}

func (r *reviewer) writeAdvice(s *layout.Block, x model.Explanation, row prune.Row) {
	aim := "To delete it"
	if x.Own.Bytes > 0 && !x.Imported {
		aim = "To free " + text.Size(x.Own.Bytes)
	}
	used := slices.IndexFunc(x.Reasons, func(r model.Reason) bool { return r.Rule == model.RuleInUse && len(r.UsedBy) > 0 })
	switch {
	case x.Verdict == model.VerdictDelete:
		s.Paragraph(layout.Plain, "To keep it this time, press space. To keep it in later runs too, press p.")
	case used >= 0:
		s.Paragraph(layout.Plain, aim+", point its users at another image, then press r.")
		if user := x.Reasons[used].UsedBy[0]; user.Source == "" {
			s.Command(r.adaptCommand(inspectCommand(user)))
		}
	case x.Verdict == model.VerdictPinned:
		s.Paragraph(layout.Plain, aim+", take the pin out of its file and start again.")
	case row.Locked:
		s.Paragraph(layout.Plain, "It cannot be marked while a rule above locks it.")
	default:
		s.Paragraph(layout.Plain, aim+", press space.")
	}
}

func inspectCommand(user model.Usage) string {
	command, kind := "oc ", strings.ToLower(user.Kind)
	if user.Namespace != "" {
		command += "-n " + text.ShellWord(user.Namespace) + " "
	}
	if strings.Contains(user.Group, ".") {
		kind += "." + user.Group
	}
	return command + "get " + text.ShellWord(kind+"/"+user.Name) + " -o yaml"
}
