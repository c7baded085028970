package ui

import (
	"slices"

	"github.com/charmbracelet/bubbles/key"
)

// manual is the help screen. A view shows the rows whose binding it has, and
// the longest such list fits 24 lines.
var manual = []struct {
	binding    key.Binding
	keys, does string
}{
	{keyDown, "j k g G", "move, or go to either end; also the arrows, pgup and pgdn"},
	{keyOpen, "enter d", "open a group, or explain a verdict; d always explains"},
	{keyPrevious, "[ ]", "explain the previous or the next row"},
	{keyBack, "esc", "close; in a list, clear the filter, then go up"},
	{keyFilter, "/", "filter by name, digest or reason; a leading ! inverts"},
	{keyShow, "f s", "cycle what is shown; cycle the sort"},
	{keyToggle, "space", "keep or delete; on a group, keep all or follow the policy"},
	{keyKeepAll, "A D", "keep all that the list shows; mark all that is not locked"},
	{keyMarkAll, "D", "mark all that the list shows, but for what is locked"},
	{keyUndo, "u", "undo; in the list, U drops all your changes"},
	{keyMore, "+ -", "keep more or fewer revisions of each tag"},
	{keyPin, "p", "pin the revision, so that later runs keep it too"},
	{keyKept, "b", "the kept bytes by reason: where more space could come from"},
	{keyAudit, "a", "what the scheduled pruner will break, and what is broken"},
	{keyKinds, "K", "the kinds that were read; skip one that cannot be"},
	{keyWarnings, "W", "the warnings"},
	{keyWrite, "w", "write to a file, in the format of its extension"},
	{keyReload, "r", "read again, and keep your changes"},
	{keyDelete, "x y", "x shows the whole plan; there, y carries it out"},
	{keyHelp, "q ctrl-c", "quit; ctrl-c also stops a deletion"},
}

func (a *app) help() action {
	return action{keyHelp, "help", func() {
		var rows []line
		actions := a.top().actions()
		has := func(binding key.Binding) bool {
			return slices.ContainsFunc(actions, func(a action) bool { return a.is(binding) })
		}
		for _, entry := range manual {
			// Where A works too, one row tells of both.
			if has(entry.binding) && (entry.keys != "D" || !has(keyKeepAll)) {
				rows = append(rows, line{accent.of(entry.keys), plain.of(entry.does)})
			}
		}
		a.push(&page{title: "Keys", keys: []action{a.back(), {keyHelp, "", a.pop}}, fixed: func(s *sheet) { s.grid("ll", rows) }})
	}}
}
