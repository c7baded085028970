package keys

import (
	"slices"

	"github.com/prune-review/prune-review/ui/internal/layout"
)

// helpEntries is the help screen. A view shows the rows whose key it has, and
// the longest such list fits 24 lines.
var helpEntries = []struct {
	key        Key
	keys, does string
}{
	{Down, "j k g G", "move, or go to either end; also the arrows, pgup and pgdn"},
	{Open, "enter d", "open a group, or explain a verdict; d always explains"},
	{NextTab, "1-7 tab", "go to a tab, or to the next one"},
	{Previous, "[ ]", "explain the previous or the next row"},
	{Back, "esc", "close; in a list, clear the filter, then go up"},
	{Filter, "/", "filter by name, digest or reason; a leading ! inverts"},
	{Show, "f s", "cycle what is shown; cycle the sort"},
	{Toggle, "space", "keep or delete; on a group, keep all or follow the policy"},
	{KeepAll, "A D", "keep all that the list shows; mark all that is not locked"},
	{MarkAll, "D", "mark all that the list shows, but for what is locked"},
	{Undo, "u", "undo; in the list, U drops all your changes"},
	{More, "+ -", "keep more or fewer revisions of each tag"},
	{Pin, "p", "pin the revision, so that later runs keep it too"},
	{Kept, "b", "the kept bytes by reason: where more space could come from"},
	{Audit, "a", "what the scheduled pruner will break, and what is broken"},
	{Kinds, "K", "the kinds that were read; skip one that cannot be"},
	{Warnings, "W", "the warnings"},
	{Write, "w", "write to a file, in the format of its extension"},
	{Reload, "r", "read again, and keep your changes"},
	{Delete, "x y", "x shows the whole plan; there, y carries it out"},
	{Help, "q ctrl-c", "quit; ctrl-c also stops a deletion"},
}

// HelpRows returns a row for each entry whose key is among the actions.
func HelpRows(actions []Action) (rows []layout.Line) {
	has := func(k Key) bool {
		return slices.ContainsFunc(actions, func(a Action) bool { return a.Is(k) && a.key.binding.Help().Desc == "" })
	}
	for _, a := range actions {
		if help := a.key.binding.Help(); help.Desc != "" {
			rows = append(rows, layout.Line{layout.Accent.Of(help.Key), layout.Plain.Of(help.Desc)})
		}
	}
	for _, entry := range helpEntries {
		// Where A works too, one row describes both.
		if has(entry.key) && (entry.keys != "D" || !has(KeepAll)) {
			rows = append(rows, layout.Line{layout.Accent.Of(entry.keys), layout.Plain.Of(entry.does)})
		}
	}
	return rows
}

// Hints lists the actions that fit the width. The last one always does.
func Hints(width int, actions []Action) layout.Line {
	var shown []layout.Line
	for _, a := range actions {
		if a.hint != "" {
			shown = append(shown, layout.Line{layout.Accent.Of(a.key.Name()), layout.Plain.Of(" " + a.hint + "  ")})
		}
	}
	if len(shown) == 0 {
		return nil
	}
	l, last := layout.Line{layout.Gap(layout.Margin)}, shown[len(shown)-1]
	for _, hint := range shown[:len(shown)-1] {
		if l.Width()+hint.Width()+last.Width()-layout.Gutter > width {
			break
		}
		l = append(l, hint...)
	}
	return append(l, last[0], layout.Plain.Of(last[1].Text[:len(last[1].Text)-layout.Gutter]))
}
