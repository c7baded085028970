package cli

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"
)

const (
	sectionKey     = "section"
	defaultSection = "Flags"
	maxHelpWidth   = 100
)

// section adds flags to a command, under a heading of its help.
func section(cmd *cobra.Command, heading string, define func(*pflag.FlagSet)) {
	flags := pflag.NewFlagSet(heading, pflag.ContinueOnError)
	flags.SortFlags, cmd.Flags().SortFlags = false, false
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		_ = flags.SetAnnotation(flag.Name, sectionKey, []string{heading})
		cmd.Flags().AddFlag(flag)
	})
}

type flagSection struct {
	heading string
	flags   []*pflag.Flag
}

// sectionsOf returns a command's visible flags, in the order of their definition.
func sectionsOf(cmd *cobra.Command) []flagSection {
	var sections []flagSection
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden || flag.Name == "help" {
			return
		}
		heading := append(flag.Annotations[sectionKey], defaultSection)[0]
		i := slices.IndexFunc(sections, func(s flagSection) bool { return s.heading == heading })
		if i < 0 {
			i, sections = len(sections), append(sections, flagSection{heading: heading})
		}
		sections[i].flags = append(sections[i].flags, flag)
	})
	return sections
}

// describeFlag returns "-o, --output FORMAT", and its meaning with its default.
func describeFlag(flag *pflag.Flag) (name, meaning string) {
	value, meaning := pflag.UnquoteUsage(flag)
	name = strings.TrimSpace("--" + flag.Name + " " + strings.ToUpper(value))
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, flag.DefValue) {
		meaning += " (default " + flag.DefValue + ")"
	}
	return name, meaning
}

var exampleCommand = regexp.MustCompile(`(?m)(^ +|\| )prune-review\b`)

func (a *app) usage(cmd *cobra.Command) error {
	out, width := cmd.OutOrStderr(), 80
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && a.terminal {
		width = max(60, min(columns, maxHelpWidth))
	}
	var help strings.Builder
	fmt.Fprintf(&help, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&help, "  %s COMMAND\n\nCommands:\n", cmd.CommandPath())
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				writeEntry(&help, sub.Name(), sub.Short, 14, width)
			}
		}
	}
	if cmd.HasExample() {
		fmt.Fprintf(&help, "\nExamples:\n%s\n", exampleCommand.ReplaceAllString(cmd.Example, "${1}"+a.name))
	}
	for _, s := range sectionsOf(cmd) {
		fmt.Fprintf(&help, "\n%s:\n", s.heading)
		for _, flag := range s.flags {
			name, meaning := describeFlag(flag)
			writeEntry(&help, name, meaning, 28, width)
		}
	}
	_, err := io.WriteString(out, help.String())
	return err
}

// writeEntry writes a name, and its meaning wrapped from the given column on.
func writeEntry(help *strings.Builder, name, meaning string, column, width int) {
	line := "  " + name
	if len(line) > column-2 {
		help.WriteString(line + "\n")
		line = ""
	}
	for word := range strings.FieldsSeq(meaning) {
		if len(line) >= column && len(line)+1+len(word) >= width {
			help.WriteString(line + "\n")
			line = ""
		}
		line = fmt.Sprintf("%-*s %s", column-1, line, word)
	}
	help.WriteString(line + "\n")
}
