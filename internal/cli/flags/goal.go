package flags

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/suggest"
)

// Target is how much the user wants to free, and of how large a registry.
type Target struct {
	Goal     suggest.Goal
	Capacity int64
}

// Register adds --goal, whose help starts with purpose, and --capacity.
func (f *Target) Register(set *pflag.FlagSet, purpose string) {
	set.Func("goal", purpose+" freeing this `size`, such as 200Gi; 80% means until the registry is at most that full", func(text string) (err error) {
		f.Goal, err = suggest.ParseGoal(text)
		return err
	})
	set.Var((*sizeValue)(&f.Capacity), "capacity", "the `size` of the registry's storage (default: that of its claim, where it can be read)")
}

// WithCapacity asks lookUp unless --capacity was given, and refuses a share of an unknown capacity.
func (f Target) WithCapacity(lookUp func() int64) (Target, error) {
	if f.Capacity == 0 {
		f.Capacity = lookUp()
	}
	if f.Capacity == 0 && f.Goal.Percent > 0 {
		return f, errors.New("--goal is a share of the registry's size, and there is no claim that tells it\n" +
			"give the size, as in --capacity 2Ti, or a goal in bytes, as in --goal 200Gi")
	}
	return f, nil
}

// ToFree is the goal in bytes, or 0.
func (f Target) ToFree(stored int64) int64 { return f.Goal.ToFree(stored, f.Capacity) }
