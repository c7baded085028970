package storagetab

import (
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// Guide implements screen.Guided.
func (t *tab) Guide() screen.Guide {
	return screen.Guide{
		FilterHint: "Digests, streams, damaged, age>30d, size>1Gi.",
		Filter: []layout.Line{
			screen.Example("9f2c41d", "a part of a digest or a stream"),
			screen.Example("orphan keep", "a kind and an action"),
			screen.Example("age>30d", "also age<1h, size>1Gi, size<10Mi"),
		},
		Legend: []layout.Line{
			screen.Mark(layout.Caution.Of("DAMAGED"), "an image that lacks a blob, and cannot be pulled"),
			screen.Mark(layout.Danger.Of("DELETE"), "an old orphan: a blob that no image records"),
			screen.Mark(layout.Faint.Of("keep"), "locked: a recent orphan, or an unfinished upload"),
			screen.Mark(layout.Plain.Of("keep *"), "an orphan that you keep"),
		},
	}
}
