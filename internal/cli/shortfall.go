package cli

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/prune"
)

// shortfallWarnings says why a saved plan frees less than was signed off, if it does.
func shortfallWarnings(review *prune.Review) []string {
	signedOff, causes := review.Shortfall()
	if len(causes) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the plan frees %s less than the %s that was signed off: %s",
		text.Size(signedOff-review.Summary().FreedBytes), text.Size(signedOff), strings.Join(causes, "; "))}
}
