package suggest

import (
	"fmt"

	"github.com/prune-review/prune-review/internal/text"
)

// NothingFound stands in place of an empty list of ways.
const NothingFound = "No rule would free more: there are few machine-made tags, and few old revisions."

// Outlook is where a plan stands with the ways that are picked.
type Outlook struct {
	Stored int64 `json:"storedBytes"`
	// Planned is what the plan frees without them, and Picked is what they add.
	Planned int64 `json:"plannedBytes"`
	Picked  int64 `json:"pickedBytes"`
	// Goal and Capacity are 0 where there is none.
	Goal     int64 `json:"goalBytes"`
	Capacity int64 `json:"capacityBytes"`
}

// Freed is what the plan frees with the ways that are picked.
func (o Outlook) Freed() int64 { return o.Planned + o.Picked }

// Short is the bytes that the goal still lacks.
func (o Outlook) Short() int64 { return max(0, o.Goal-o.Freed()) }

// Sentence says what the plan frees, and whether that reaches the goal.
func (o Outlook) Sentence() string {
	sentence := "The plan frees " + text.Size(o.Freed())
	if o.Picked != 0 {
		sentence = fmt.Sprintf("With the picked rules the plan frees %s, not %s", text.Size(o.Freed()), text.Size(o.Planned))
	}
	if o.Capacity > 0 {
		sentence += fmt.Sprintf(", and takes the registry from %.0f%% to %.0f%% full", o.percent(o.Stored), o.percent(o.Stored-o.Freed()))
	}
	switch {
	case o.Goal == 0:
		return sentence + "."
	case o.Short() > 0:
		return fmt.Sprintf("%s. That is %s short of the goal of %s.", sentence, text.Size(o.Short()), text.Size(o.Goal))
	}
	return sentence + ". That reaches the goal of " + text.Size(o.Goal) + "."
}

func (o Outlook) percent(bytes int64) float64 { return 100 * float64(bytes) / float64(o.Capacity) }
