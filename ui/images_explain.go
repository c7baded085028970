package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

func (r *imageReview) explain(id int) (title string, write func(*sheet)) {
	switch {
	case id == sharedRow:
		return r.path(r.listed.group) + " > " + sharedName, r.writeShared
	case !r.listed.entries:
		return r.path(prune.Group(id)), func(s *sheet) { writeGroup(s, r.review.Group(prune.Group(id))) }
	}
	row := r.review.Row(prune.Entry(id))
	title = r.path(row.Group) + " > " + row.Digest.Short()
	if row.Tag != "" {
		title = fmt.Sprintf("%s > %s #%d", r.path(row.Group), row.Tag, row.Position)
	}
	return title, func(s *sheet) { r.writeEntry(s, prune.Entry(id)) }
}

func (r *imageReview) writeShared(s *sheet) {
	g := r.review.Group(r.listed.group)
	s.heading(text.Size(g.SharedStored) + " is in layers that several of these rows hold, and nothing outside them.")
	s.skip()
	s.say(plain, "They count here and for no row, so that the rows add up. A layer goes only when all its holders go, which frees "+text.Size(g.SharedFreed)+" here.")
}

func writeGroup(s *sheet, g prune.GroupInfo) {
	s.heading(describeGroup(g))
	s.skip()
	if g.Untagged {
		s.say(plain, "No stream lists these images. They are grouped by where they were first pushed.")
	}
	s.say(plain, "These bytes are in layers that nothing outside "+g.Name+" holds. The rest of its images' size is in a "+sharedName+" row further up.")
}

func (r *imageReview) writeEntry(s *sheet, e prune.Entry) {
	x, row := r.review.Explain(e), r.review.Row(e)
	writeAnswer(s, verdictOf(row), sentence(text.Why(x.Reasons)))
	if warning := risk(r.review, e); warning != "" {
		s.flag(caution, sentence(warning))
	}
	for _, check := range x.Checks {
		writeUsers(s, text.UsersHeading(check.Rule), check.UsedBy)
	}
	writeChecks(s, x.Checks, x.Verdict)
	writeStorage(s, x, row)
	s.skip()
	r.writeAdvice(s, x, row)
}

func writeChecks(s *sheet, checks []model.Check, verdict model.Verdict) {
	tones := [...]tone{model.Locks: good, model.Keeps: good, model.Deletes: danger, model.Informs: plain}
	rows := make([]line, len(checks))
	for i, check := range checks {
		effectTone, t := faint, faint
		if check.Applies && !check.Overruled(verdict) {
			effectTone, t = tones[check.Effect], plain
		}
		rule, fact, flag := text.Check(check)
		rows[i] = line{effectTone.of(text.Effect(check, verdict)), t.of(rule), t.of(fact), faint.of(flag)}
	}
	s.heading("Rules")
	s.grid("llll", rows)
}

func writeStorage(s *sheet, x model.Explanation, row prune.Row) {
	if x.Digest.IsZero() {
		return
	}
	s.heading("Image")
	s.item(plain, x.Digest.String())
	facts := []string{pushed(row)}
	if blobs := x.Own.Blobs + x.InStream.Blobs + x.Elsewhere.Blobs; blobs > 0 {
		facts = append(facts, text.Size(x.Size)+" in "+text.Count(blobs, "blob"))
	}
	s.item(plain, strings.Join(append(facts, x.Platforms...), ", "))
	if x.Imported {
		s.item(plain, "It was imported, so its blobs may not be stored here.")
	}
	var rows []line
	add := func(share model.Share, whose string) {
		if share.Blobs > 0 {
			rows = append(rows, line{accent.of(bar(s.width/8, share.Bytes, x.Size)), plain.of(text.Size(share.Bytes)), plain.of(text.Count(share.Blobs, "blob") + " " + whose)})
		}
	}
	add(x.Own, "that no other kept image has")
	add(x.InStream, "shared with "+text.Count(x.InStream.Images, "kept image")+" in this stream")
	add(x.Elsewhere, "shared with "+text.Count(x.Elsewhere.Images, "kept image")+" elsewhere")
	s.grid("lrl", rows)
}

func (r *imageReview) writeAdvice(s *sheet, x model.Explanation, row prune.Row) {
	aim := "To delete it"
	if x.Own.Bytes > 0 && !x.Imported {
		aim = "To free " + text.Size(x.Own.Bytes)
	}
	used := slices.IndexFunc(x.Reasons, func(r model.Reason) bool { return r.Rule == model.RuleInUse && len(r.UsedBy) > 0 })
	switch {
	case x.Verdict == model.VerdictDelete:
		s.say(plain, "To keep it this time, press space. To keep it in later runs too, press p.")
	case used >= 0:
		s.say(plain, aim+", point its users at another image, then press r.")
		if user := x.Reasons[used].UsedBy[0]; user.Source == "" {
			s.command(r.adaptCommand(inspectCommand(user)))
		}
	case x.Verdict == model.VerdictPinned:
		s.say(plain, aim+", take the pin out of its file and start again.")
	case row.Locked:
		s.say(plain, "It cannot be marked while a rule above locks it.")
	default:
		s.say(plain, aim+", press space.")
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
