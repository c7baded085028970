package freemore

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

var unpinKey = keys.New("D", "remove the pin from its file").Writing()

// policyList shows the rules of the policy in force, and then its pins.
type policyList struct {
	screen.Menu
	tab    *Tab
	policy model.Policy
	gains  []suggest.Gain
}

func (t *Tab) showRules() {
	review := t.host.Review()
	l := &policyList{tab: t, policy: review.Policy()}
	if len(l.policy.Rules)+len(l.policy.Pins) == 0 {
		t.app.Tell("The policy has no rules and no pins. Press n to write a rule, or 3 to have some proposed.")
		return
	}
	t.app.Await(func() screen.Update {
		l.gains = suggest.MeasureRules(review)
		for i, rule := range l.policy.Rules {
			reach := suggest.ReachOf(review, l.policy.Rules[:i], rule)
			l.Rows = append(l.Rows, layout.Line{
				layout.Faint.Of(cmp.Or(rule.Source, "flags")), layout.Plain.Of(text.Size(l.gains[i].Bytes)),
				layout.Plain.Of(text.Number(l.gains[i].Tags) + " of " + text.Number(reach.Tags)), layout.Plain.Of(suggest.Describe(rule)),
			})
		}
		for _, pin := range l.policy.Pins {
			l.Rows = append(l.Rows, layout.Line{layout.Faint.Of(pin.Source), {}, layout.Accent.Of("pin"), layout.Plain.Of(describePin(pin))})
		}
		return l.show
	})
}

func (l *policyList) show() {
	t, sourceWidth := l.tab, len("SOURCE")
	for _, row := range l.Rows {
		sourceWidth = max(sourceWidth, min(row[0].Width(), 20))
	}
	l.Title, l.Note = "Policy", text.Count(len(l.policy.Rules), "rule")+", "+text.Count(len(l.policy.Pins), "pin")
	l.Columns = func(int) []layout.Column {
		return []layout.Column{{Title: "SOURCE", Width: sourceWidth}, layout.RightColumn("FREES", layout.SizeWidth), layout.RightColumn("TAGS REMOVED", 12), {Title: "RULE OR PIN"}}
	}
	l.Footer = func(row int) []layout.Line {
		s := layout.Block{Width: t.app.Width}
		s.Paragraph(layout.Plain, l.Rows[row][3].Text)
		return append(s.Lines, nil)[:2]
	}
	l.Explain = l.explain
	l.Keys = []keys.Action{
		unpinKey.Does("remove pin", l.askToUnpin),
		editorKey.Does("editor", func() { t.app.Pop(); t.withBase(t.editPolicy) }), t.app.Back(), t.app.Help(),
	}
	t.app.Push(l)
}

func (l *policyList) explain(row int) (title string, write func(*layout.Block)) {
	if row >= len(l.policy.Rules) {
		return "Pin", func(s *layout.Block) { s.Paragraph(layout.Plain, l.Rows[row][3].Text) }
	}
	return "Rule", func(s *layout.Block) {
		writeGain(s, l.gains[row])
		writeRule(s, l.policy.Rules[row])
		s.BlankLine()
		s.Paragraph(layout.Faint, "A tag follows the first rule that matches it, and no other.")
	}
}

func describePin(pin model.Pin) string {
	parts := []string{pin.Ref}
	if pin.Reason != "" {
		parts = append(parts, pin.Reason)
	}
	if pin.Owner != "" {
		parts = append(parts, "owner "+pin.Owner)
	}
	if !pin.Until.IsZero() {
		parts = append(parts, "until "+pin.Until.Format(time.DateOnly))
	}
	return strings.Join(parts, ", ")
}

func (l *policyList) askToUnpin() {
	t, i := l.tab, l.Table.Cursor-len(l.policy.Rules)
	if i < 0 {
		t.app.Tell("This is a rule. Press e to change it in your editor.")
		return
	}
	pin := l.policy.Pins[i]
	t.app.Ask(screen.Prompt{Label: "Remove it? (y/n)", Help: "Without the pin " + pin.Ref + ", any later run may delete what it keeps.", Accept: func(answer string) {
		if strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes") {
			t.unpin(pin)
		}
	}}, "")
}

func (t *Tab) unpin(pin model.Pin) {
	t.app.Await(t.app.Uninterrupted(func() screen.Update {
		file, err := t.backend.Unpin(pin)
		if err != nil {
			return func() { t.app.Warn("The pin stays: %v", err) }
		}
		return func() {
			t.app.Pop()
			t.host.SetPolicy(t.host.Review().Policy(), func() {
				if policy := t.host.Review().Policy(); len(policy.Rules)+len(policy.Pins) > 0 {
					t.showRules()
				}
				t.decidedAgain("Removed the pin from " + filepath.Base(file) + ".")
			})
		}
	}))
}
