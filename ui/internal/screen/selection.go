package screen

import (
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
)

// RangeSource is a Source whose rows can be kept or marked several at a time.
type RangeSource interface {
	// SelectsRanges reports whether the rows that are listed now can be.
	SelectsRanges() bool
	Marked(id int) bool
	KeepRows(ids []int)
	MarkRows(ids []int)
}

func (l *List) selecting() bool {
	_, _, begun := l.table.Range()
	return begun
}

// rangeActions gives the keys while a range is being selected, or else the key
// that starts one. A range flips as its first row would, and the hint says which way.
func (l *List) rangeActions() (selecting, start []keys.Action) {
	source, ok := l.Source.(RangeSource)
	if !ok || !source.SelectsRanges() || len(l.Rows) == 0 {
		return nil, nil
	}
	from, to, begun := l.table.Range()
	if !begun {
		return nil, []keys.Action{keys.Range.Does("range", l.table.StartRange)}
	}
	ids, verb, do := l.Rows[from:to+1], "delete ", source.MarkRows
	if source.Marked(l.Rows[l.table.Anchor()]) {
		verb, do = "keep ", source.KeepRows
	}
	return []keys.Action{
		keys.Toggle.Does(verb+text.Count(len(ids), "row"), func() { l.table.EndRange(); do(ids) }),
		keys.Back.Does("cancel", l.table.EndRange), keys.Range.Does("", l.table.EndRange),
	}, nil
}
