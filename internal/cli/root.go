package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/prune-review/prune-review/internal/cli/help"
)

func (a *app) rootCommand() *cobra.Command {
	// With no command it is "images", whose flags would swamp this page of help.
	root := a.imagesCommand()
	root.Flags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	root.Use, root.Version = "prune-review", a.version
	root.Short = "Free space in an OpenShift image registry without breaking anything"
	root.Long = root.Short + `.

With no command it runs "images": it shows every tag revision with the reason
to keep or delete it, and deletes nothing until you say so.`
	root.Example = `  prune-review demo       # try it, with no cluster
  prune-review            # review the cluster that you are logged in to
  prune-review images -h  # the rules and their flags`
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: a.name}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRun = func(cmd *cobra.Command, _ []string) {
		a.invocation = invocationOf(a.name, cmd.Flags())
		a.mouse, _ = cmd.Flags().GetBool("mouse") // false for a command with no screen
	}
	root.SetIn(a.in)
	root.SetOut(a.out)
	root.SetErr(a.errOut)
	root.SetVersionTemplate("prune-review {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.SetUsageFunc(a.usage)
	root.AddCommand(
		a.imagesCommand(),
		a.registryCommand(),
		a.suggestCommand(),
		a.explainCommand(),
		a.applyCommand(),
		a.trashCommand(),
		a.restoreCommand(),
		a.historyCommand(),
		a.auditCommand(),
		a.storageCommand(),
		a.protectCommand(),
		a.tagsCommand(),
		a.snapshotCommand(),
		a.scheduleCommand(),
		a.rbacCommand(),
		a.leftoversCommand(),
		a.demoCommand(),
	)
	return root
}

func (a *app) usage(cmd *cobra.Command) error {
	width := 80
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && a.terminal {
		width = max(60, min(columns, 100))
	}
	_, err := io.WriteString(cmd.OutOrStderr(), help.Usage(cmd, a.name, width))
	return err
}

// usageError points to the command's help.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nsee `%s --help`", err, cmd.CommandPath())
}

// noArguments refuses a stray word, which may be a misspelt command.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !cmd.HasSubCommands() {
		return usageError(cmd, fmt.Errorf("no arguments are allowed to this command, and it got %q", args[0]))
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q: did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usageError(cmd, fmt.Errorf("unknown command %q", args[0]))
}

// oneArgument asks for exactly the argument that is described.
func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return usageError(cmd, fmt.Errorf("%s takes one argument: %s", cmd.Name(), what))
		}
		return nil
	}
}
