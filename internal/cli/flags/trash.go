package flags

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
)

const trashFlag = "trash"

// RegisterTrash adds --trash, after Register.
func (f *Policy) RegisterTrash(cmd *cobra.Command) {
	help.Section(cmd, "What to keep", func(set *pflag.FlagSet) {
		set.Var(durationValue{&f.set.Trash}, trashFlag, "keep the content of what goes in the trash for this `age`, such as 7d, so that it can be restored")
	})
}

// RegisterForEmptying adds the flags of a run that deletes only from the trash.
func (f *Run) RegisterForEmptying(cmd *cobra.Command) {
	help.Section(cmd, "What to do", func(set *pflag.FlagSet) {
		set.BoolVar(&f.Confirm, "confirm", false, "delete; without it, only list what would go")
		Output(set, &f.Output, "print the list")
		f.registerDeletion(set)
	})
}
