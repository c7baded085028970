package flags

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/storage/locate"
	"github.com/prune-review/prune-review/model"
)

// Storage says where the registry's storage is, and which orphans may go.
type Storage struct {
	Name string
	// orphanAge is nil for a command that lacks the flag.
	orphanAge *model.Duration
	// Source, if it is set, is read in place of what Name says.
	Source storage.Source
}

const storageSources = "a folder, s3://BUCKET/PREFIX, pod for a listing from inside the registry, or auto for the operator's settings"

// Register adds the flags. purpose begins the help of --storage.
func (f *Storage) Register(cmd *cobra.Command, purpose string) {
	f.orphanAge = new(model.Duration(storage.DefaultOrphanAge))
	help.Section(cmd, "The storage", func(set *pflag.FlagSet) {
		set.Var(oneValue{&f.Name}, "storage", purpose+" this `source`: "+storageSources)
		set.Var(durationValue{f.orphanAge}, "orphans-older-than", "delete only orphans that no push has uploaded or mounted within this `time`")
	})
}

// options needs no cluster until the storage is opened.
func (f *Storage) options(cluster func() locate.Cluster) session.Storage {
	return session.Storage{
		Measure: f.Name != "", OrphanAge: f.minAge(),
		Open: func(ctx context.Context) (storage.Source, error) {
			if f.Source != nil {
				return f.Source, nil
			}
			return locate.Source(ctx, cmp.Or(f.Name, locate.Auto), cluster())
		},
	}
}

func (f *Storage) minAge() time.Duration {
	if f.orphanAge == nil {
		return storage.DefaultOrphanAge
	}
	return time.Duration(*f.orphanAge)
}
