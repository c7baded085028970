package session

import (
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/model"
)

// absolute makes the paths that a plan records good from any folder.
func absolute(inputs model.Inputs) (_ model.Inputs, err error) {
	if policy.IsFile(inputs.Policy) {
		if inputs.Policy, err = filepath.Abs(inputs.Policy); err != nil {
			return inputs, err
		}
	}
	inputs.InUse = slices.Clone(inputs.InUse)
	for i, path := range inputs.InUse {
		switch {
		case path == "":
			return inputs, fault.EmptyInUse.Errorf("a path of users is empty: name a file or a folder")
		case path != input.Stdin:
			if inputs.InUse[i], err = filepath.Abs(path); err != nil {
				return inputs, err
			}
		}
	}
	return inputs, nil
}
