package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/repos/remove"
	"github.com/prune-review/prune-review/internal/session/anyregistry"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

func (a *app) registryCommand() *cobra.Command {
	var f flags.Review
	cmd := &cobra.Command{
		Use:   "registry HOST[/PREFIX]",
		Short: "Review any OCI registry, and delete the tags that nothing needs",
		Long: `Review any OCI registry, and delete the tags that nothing needs.

It is the review of "images", with a repository where that has a stream. The
workloads of any Kubernetes cluster protect what they name, whatever the host.
With no rule, no tag is removed. Logins are Docker's and Podman's.`,
		Example: `  prune-review registry registry.example/team
  prune-review registry registry.example --prune-tags 'pr-*' --keep-tags 10 --age-from built
  prune-review registry registry.example --policy policy.yaml --also-context staging --confirm`,
		Args: oneArgument("the registry, as HOST[/PREFIX]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			address, err := repos.ParseAddress(args[0])
			if err != nil {
				return err
			}
			f.Registry.Inputs.Address = address.String()
			return a.review(cmd.Context(), &f.Run, f.Options)
		},
	}
	f.Run.Register(cmd)
	f.Policy.Register(cmd, true)
	f.Source.Register(cmd, false)
	f.Registry.Register(cmd)
	f.Connection.Register(cmd)
	flags.HideIntegrated(cmd)
	return cmd
}

// restoreRegistry is restore for the journal of a run on any registry.
func (a *app) restoreRegistry(ctx context.Context, log *journal.Log, names []string, connection *flags.Connection, confirm bool) error {
	host, _ := log.Cluster.Registry()
	f := flags.Review{Connection: *connection, Registry: flags.AnyRegistry{Inputs: model.RegistryInputs{Address: host, NoCluster: true}}}
	registry, err := f.ConnectRegistry(a.tuning)
	if err != nil {
		return err
	}
	if !confirm {
		a.note("Dry run enabled - no modifications will be made. Add --confirm to restore manifests")
	}
	var manifests, tags, refused int
	err = registry.Restore(ctx, anyregistry.Restore{Log: log, Names: names, Confirm: confirm, Emit: a.printWarning, Restored: func(done remove.Restored) {
		for _, tag := range done.Moved {
			a.note("Left %s:%s alone: it names a newer push.", done.Repository, tag)
		}
		switch {
		case done.Err != nil:
			refused++
			a.note("Refused %s: %v", done.ManifestRef, advice.Add(done.Err))
		case done.Changed:
			manifests, tags = manifests+1, tags+len(done.Tags)
			a.printRestoredManifest(done.ManifestWork)
		}
	}})
	if err == nil || manifests+refused > 0 {
		summary := "Summary: would restore %s with %s, would refuse %d"
		if confirm {
			summary = "Summary: restored %s with %s, refused %d"
		}
		a.say(summary, text.Count(manifests, "manifest"), text.Count(tags, "tag"), refused)
	}
	return err
}

func (a *app) printRestoredManifest(done model.ManifestWork) {
	for _, tag := range done.Tags {
		a.say("Restoring %s:%s@%s", done.Repository, tag, done.Digest)
	}
	if len(done.Tags) == 0 {
		a.say("Restoring %s", done.ManifestRef)
	}
}

// registryLine is what a deletion in any registry prints.
func registryLine(event model.Event) string {
	if event.Step == model.StepStreams {
		return fmt.Sprintf("Deleting %s@%s", event.Subject, event.Digest.Short())
	}
	return "Deleting manifest " + event.Subject
}
