package keys

import (
	"slices"

	"github.com/prune-review/prune-review/ui/internal/layout"
)

type helpEntry struct {
	key        Key
	keys, does string
}

// helpSections is the help screen. A view shows the rows whose key it has.
var helpSections = []struct {
	title   string
	entries []helpEntry
}{
	{"Decide", []helpEntry{
		{Toggle, "space", "keep or delete; on a group, keep all or follow the policy"},
		{Range, "v", "start a range: move, then press space"},
		{KeepAll, "A", "keep all that the list shows"},
		{MarkAll, "D", "mark all that the list shows, except locked rows"},
		{Undo, "u", "undo; in the list, U drops all your changes"},
		{More, "+ -", "keep more or fewer revisions of each tag"},
		{Pin, "p", "pin the revision, so that later runs keep it too"},
		{Delete, "x", "show the whole plan; there, y carries it out"},
		{Write, "w", "write to a file, in the format of its extension"},
	}},
	{"Move", []helpEntry{
		{Down, "j k g G", "by a row, or to either end; also arrows, pgup and pgdn"},
		{Open, "enter", "open the row"},
		{Previous, "[ ]", "explain the previous or the next row"},
		{Back, "esc", "close; in a list, clear the filter, then go up"},
		{NextTab, "1-7 tab", "go to a tab, or to the next one"},
		{Contexts, "C", "review another cluster"},
		{Help, "q", "close a page, or quit; ctrl-z suspends"},
		{Help, "ctrl-c", "quit at once, or stop a deletion"},
	}},
	{"Look", []helpEntry{
		{Explain, "d", "explain the row"},
		{Filter, "/", "filter what is in view"},
		{Show, "f", "change which rows are shown"},
		{Sort, "s S", "change the order; reverse it"},
		{Copy, "c", "copy the row's full name"},
		{YAML, "Y", "the object's YAML"},
		{Kept, "b", "the kept bytes by reason"},
		{Audit, "a", "what the ImagePruner will break, and what is broken"},
		{Kinds, "K", "the kinds that were read; skip one that cannot be"},
		{Warnings, "W", "the warnings"},
		{Reload, "r", "read again, and keep your changes"},
	}},
}

// HelpGroup is a heading of the help screen, with a key and its meaning in each row.
type HelpGroup struct {
	Title string
	Rows  []layout.Line
}

// HelpGroups describes the actions. Keys that were made with New come first.
func HelpGroups(actions []Action) []HelpGroup {
	row := func(keys, does string) layout.Line {
		name := layout.Accent.Of(keys)
		return layout.Line{name.Fit(max(name.Width(), len("1-7 tab")), false), layout.Plain.Of(does)}
	}
	groups := []HelpGroup{{Title: "Here"}}
	var shared []Action
	for _, a := range actions {
		if help := a.key.binding.Help(); help.Desc != "" {
			groups[0].Rows = append(groups[0].Rows, row(help.Key, help.Desc))
		} else {
			shared = append(shared, a)
		}
	}
	for _, section := range helpSections {
		group := HelpGroup{Title: section.title}
		for _, entry := range section.entries {
			if slices.ContainsFunc(shared, func(a Action) bool { return a.Is(entry.key) }) {
				group.Rows = append(group.Rows, row(entry.keys, entry.does))
			}
		}
		groups = append(groups, group)
	}
	return groups
}
