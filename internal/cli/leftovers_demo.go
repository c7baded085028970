package cli

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
)

func (a *app) leftoversDemoCommand() *cobra.Command {
	f := &leftoversFlags{wait: defaultFinalizerWait}
	cmd := &cobra.Command{
		Use:   "leftovers",
		Short: "Review what an upgrade left behind, on an embedded cluster",
		Args:  noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			defer a.note("This was a demo: its cluster and its files are gone.")
			cluster, oldRelease, newRelease := sandbox.Upgrade(time.Now())
			return withSandbox(cluster, func(config kube.Config, folder string) error {
				oldPath, newPath := filepath.Join(folder, "conveyor-1.4.yaml"), filepath.Join(folder, "conveyor-2.0.yaml")
				for path, manifests := range map[string]string{oldPath: oldRelease, newPath: newRelease} {
					if err := os.WriteFile(path, []byte(manifests), 0o600); err != nil {
						return err
					}
				}
				f.connection.config, f.sides.OldPaths, f.sides.NewPaths, f.backup = config, []string{oldPath}, []string{newPath}, folder
				// One leftover is unreadable on purpose.
				if err := a.leftovers(cmd.Context(), f); !errors.Is(err, upgrade.ErrUnjudged) {
					return err
				}
				return nil
			}, sandbox.UpgradeDownGroup)
		},
	}
	f.registerOutput(cmd.Flags())
	return cmd
}
