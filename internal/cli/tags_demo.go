package cli

import (
	"embed"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/tags/ansible"
)

//go:embed tags_demo
var tagsDemo embed.FS

func (a *app) demoTagsCommand() *cobra.Command {
	var output report.Format
	cmd := &cobra.Command{
		Use:   "tags",
		Short: "Find the tag that an example release inherits and never pushed",
		Args:  noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withDemoFolder(func(folder string) error {
				if err := os.CopyFS(folder, tagsDemo); err != nil {
					return err
				}
				flags := tagsFlags{
					sources: filepath.Join(folder, "tags_demo", "release.yml"), match: tags.MatchName, output: output,
					ansible: ansible.Options{Suffix: ansible.DefaultSuffix},
				}
				if err := flags.connection.registry.validate(); err != nil {
					return err
				}
				// The findings are what the demo is there to show, and no failure of it.
				if err := a.runTags(cmd.Context(), &flags); !errors.Is(err, errFindings) {
					return err
				}
				return nil
			})
		},
	}
	section(cmd, defaultSection, func(flags *pflag.FlagSet) { outputFlag(flags, &output, "print the report") })
	return cmd
}
