package flags

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
)

// Run says what to do with a review.
type Run struct {
	Confirm, ReadOnly, SummaryJSON bool
	Restart, PausePushes           bool
	Protect                        bool
	SkipLinks                      bool
	KeepJournals                   model.Duration
	Output                         report.Format
	Objections                     report.Objections
	Target                         Target
	AbortOver                      session.Limit
	Journal, Metrics               string
	Workers, Verbosity             int
	// StorageFirst starts the screen on the Storage tab.
	StorageFirst bool
	// FreeMoreFirst opens the screen at the Free more tab.
	FreeMoreFirst bool
}

// Register adds the flags.
func (f *Run) Register(cmd *cobra.Command) {
	help.Section(cmd, "What to do", func(set *pflag.FlagSet) {
		set.BoolVar(&f.Confirm, "confirm", false, "delete, with no screen")
		Output(set, &f.Output, "print the plan, with no screen")
		set.BoolVar(&f.ReadOnly, "read-only", false, "open a screen that cannot delete")
		Mouse(set)
		f.Target.Register(set, "show how far the plan is from")
		set.Var(dateValue{&f.Objections.Deadline}, "deadline", "in a Markdown or HTML report, the last `date` for objections, as 2027-01-31")
		set.StringVar(&f.Objections.Contact, "contact", "", "in such a report, the `name` or address to which objections go")
		set.TextVar(&f.AbortOver, "abort-over", session.Limit{}, "refuse a plan over this `limit`: a size, or a share of the revisions and untagged images such as 20%")
		set.Var(durationValue{&f.KeepJournals}, "keep-journals", "after a run, remove finished journals over this `age` that can restore nothing, and compress large ones (default: keep all)")
		set.BoolVar(&f.SkipLinks, "skip-links", false, "leave the repositories' links alone, which halves the requests")
		f.registerDeletion(set)
		set.BoolVar(&f.SummaryJSON, "summary-json", false, "end standard error with the outcome as one line of JSON")
		set.StringVar(&f.Metrics, "metrics-file", "", "write the outcome to this `file` in Prometheus's text format")
		set.IntVarP(&f.Verbosity, "loglevel", "v", 0, "from `level` 4, log the reasons of every revision")
		set.IntVar(&f.Verbosity, "v", 0, "")
		set.Lookup("v").Hidden = true
	})
}

// registerDeletion adds the flags of any run that deletes blobs.
func (f *Run) registerDeletion(set *pflag.FlagSet) {
	set.StringVar(&f.Journal, "journal", "", "record a deletion in this `file` (default: a new one in your state folder)")
	set.BoolVar(&f.Restart, "restart-registry", false, "restart the registry after deleting blobs, so that it forgets them")
	set.BoolVar(&f.PausePushes, "pause-pushes", false, "make the registry read-only while blobs are deleted")
	set.IntVar(&f.Workers, "num-workers", 0, "at most `n` requests in flight (default: adapts to the servers, up to 64)")
}

// RegisterProtect adds --protect.
func (f *Run) RegisterProtect(cmd *cobra.Command) {
	help.Section(cmd, "What to do", func(set *pflag.FlagSet) {
		set.BoolVar(&f.Protect, "protect", false, "after deleting, make the cluster's ImagePruner keep what this run keeps, as protect does")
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

// RegisterForOrphans adds those of a run's flags that apply to deleting orphans.
func (f *Run) RegisterForOrphans(cmd *cobra.Command) {
	help.Section(cmd, "What to do", func(set *pflag.FlagSet) {
		set.BoolVar(&f.Confirm, "confirm", false, "delete the old orphans, with no screen")
		Output(set, &f.Output, "print the report, with no screen")
		set.BoolVar(&f.ReadOnly, "read-only", false, "open a screen that cannot delete")
		set.TextVar(&f.AbortOver, "abort-over", session.Limit{}, "refuse to delete over this `limit`: a size, or a share of the stored bytes (default: when over half are orphaned)")
		f.registerDeletion(set)
	})
}

// Mouse adds --mouse to a command that opens the screen.
func Mouse(set *pflag.FlagSet) {
	set.Bool("mouse", false, "let the screen take the wheel and clicks, so that text can no longer be selected")
}

// Output adds -o.
func Output(set *pflag.FlagSet, output *report.Format, purpose string) {
	set.VarP(output, "output", "o", purpose+", in this `format`: "+strings.Join(report.Names(), ", "))
}

// Headless reports whether a flag asks for a run with no screen.
func (f *Run) Headless() bool { return f.Confirm || f.Output != "" || f.SummaryJSON || f.Metrics != "" }
