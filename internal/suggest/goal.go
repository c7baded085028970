package suggest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// Goal is a number of bytes to free, or a share of the capacity to get down to.
// The zero value is no goal.
type Goal struct {
	Bytes   int64
	Percent float64
}

// ParseGoal reads a size such as 200Gi, or a share such as 80%.
func ParseGoal(text string) (Goal, error) {
	number, isShare := strings.CutSuffix(text, "%")
	if !isShare {
		size, err := model.ParseSize(text)
		return Goal{Bytes: size}, err
	}
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(percent > 0 && percent <= 100) {
		return Goal{}, fmt.Errorf("%q is not a share: write how full the registry may be, over 0%% and up to 100%%", text)
	}
	return Goal{Percent: percent}, nil
}

// ToFree returns the bytes that must go. It is 0 for a registry that is below its share already.
func (g Goal) ToFree(stored, capacity int64) int64 {
	if g.Percent == 0 || capacity == 0 {
		return g.Bytes
	}
	return max(0, stored-int64(float64(capacity)*g.Percent/100))
}
