// Package help groups a command's flags under headings, and prints its usage.
package help

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// DefaultSection is the heading of the flags that need no other.
const DefaultSection = "Flags"

const sectionKey = "section"

// Section adds flags to a command, under a heading of its help.
func Section(cmd *cobra.Command, heading string, define func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	flags.SortFlags, cmd.Flags().SortFlags = false, false
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		_ = flags.SetAnnotation(flag.Name, sectionKey, []string{heading})
		cmd.Flags().AddFlag(flag)
	})
}

// Group is the flags under one heading.
type Group struct {
	Heading string
	Flags   *pflag.FlagSet
}

// Groups returns a command's visible flags, in the order of their definition.
func Groups(cmd *cobra.Command) (groups []Group) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		heading := append(flag.Annotations[sectionKey], DefaultSection)[0]
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Heading == heading })
		if i < 0 {
			i, groups = len(groups), append(groups, Group{heading, &pflag.FlagSet{SortFlags: false}})
		}
		groups[i].Flags.AddFlag(flag)
	})
	return groups
}

var exampleCommand = regexp.MustCompile(`(?m)(^ +|\| )prune-review\b`)

// Usage returns a command's page of help, with the program's name in its examples.
func Usage(cmd *cobra.Command, program string, width int) string {
	var page strings.Builder
	fmt.Fprintf(&page, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&page, "  %s COMMAND\n\nCommands:\n", cmd.CommandPath())
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				fmt.Fprintf(&page, "  %-11s %s\n", sub.Name(), sub.Short)
			}
		}
	}
	if cmd.HasExample() {
		fmt.Fprintf(&page, "\nExamples:\n%s\n", exampleCommand.ReplaceAllString(cmd.Example, "${1}"+program))
	}
	for _, group := range Groups(cmd) {
		fmt.Fprintf(&page, "\n%s:\n%s", group.Heading, group.Flags.FlagUsagesWrapped(width))
	}
	return page.String()
}
