package flags

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/session/anyregistry"
	"github.com/prune-review/prune-review/internal/storage/locate"
	"github.com/prune-review/prune-review/internal/storage/pushes"
)

// addStorage has a registry's listings completed from --storage, if that was given.
// A folder becomes absolute, since a plan records it.
func (f *AnyRegistry) addStorage(options *anyregistry.Options) (err error) {
	name := &f.Inputs.Storage
	if *name == "" {
		return nil
	}
	// With no cluster to ask, it sends no request.
	source, err := locate.Source(context.Background(), *name, nil)
	if err != nil {
		return err
	}
	options.Wrap = func(_ context.Context, adapter repos.Adapter) (repos.Adapter, error) {
		return pushes.Add(adapter, source), nil
	}
	if !strings.Contains(*name, "://") {
		*name, err = filepath.Abs(*name)
	}
	return err
}
