// Package cli is the command line: flags, help, printing and exit statuses.
// Each command has one file. What it does is decided in other packages.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/cli/meter"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui"
)

const (
	exitOK          = 0
	exitError       = 1
	exitFindings    = 2
	exitInterrupted = 130
)

// gcPercent suits a heap that is nearly all one long-lived snapshot. Go's default
// would let it double, to save little time.
const gcPercent = 35

// errFindings ends a check that has printed its findings.
var errFindings = errors.New("the check has findings")

// app is what every command runs in. Results go to out; all else goes to errOut.
type app struct {
	name, version string
	in            io.Reader
	out, errOut   io.Writer
	// terminal is set when the screen can open, errTerminal when a progress bar can.
	terminal, errTerminal bool
	// invocation adapts the commands that messages suggest.
	invocation text.Invocation
	// mouse is --mouse, and contexts lets the screen leave for another cluster.
	mouse    bool
	contexts *ui.Contexts
	// tuning is the pace of a run.
	tuning apply.Tuning
	// printLast, if set, prints what must come after even the error.
	printLast func()
}

// Main runs the command line of the process, and returns its exit status.
func Main(version string) int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	// The first signal asks to stop. A second one kills, which is safe too.
	context.AfterFunc(ctx, stop)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	isTerminal := func(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }
	a := &app{
		name: programName(os.Args[0], os.Getenv("_")), version: releaseOf(version),
		in: os.Stdin, out: os.Stdout, errOut: os.Stderr, tuning: apply.DefaultTuning(),
		terminal: isTerminal(os.Stdin) && isTerminal(os.Stdout), errTerminal: isTerminal(os.Stderr),
	}
	return a.run(ctx, os.Args[1:])
}

// stopSignals leaves out a hang-up that is ignored: listening for it would undo nohup.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

func (a *app) run(ctx context.Context, args []string) int {
	root := a.rootCommand()
	root.SetArgs(args)
	err := root.ExecuteContext(ctx)
	if a.printLast != nil {
		defer a.printLast()
	}
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil, errors.Is(err, context.Canceled):
		a.note("interrupted")
		return exitInterrupted
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		a.note("error: %v", advice.Add(err))
		return exitError
	}
}

// outliveReader lets a deletion go on when its output is a pipe that has been
// closed, such as by head, or by a tee that ctrl-c has ended. Dying there would
// skip the step that puts back what came into use. It lasts until the process
// ends, so that the exit status is the run's own.
func outliveReader() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

func (a *app) newMeter() *meter.Line { return meter.New(a.errOut, a.errTerminal) }

// note tells the user something on standard error.
func (a *app) note(format string, args ...any) {
	_, _ = fmt.Fprintln(a.errOut, text.SafeLines(a.invocation.Adapt(fmt.Sprintf(format, args...))))
}

// warn notes each warning.
func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		a.note("warning: %s", warning)
	}
}

// say prints one line of a result.
func (a *app) say(format string, args ...any) {
	_, _ = fmt.Fprintln(a.out, text.Safe(fmt.Sprintf(format, args...)))
}

// programName is what the user typed. kubectl and oc run a plug-in under its
// file's name; oc also runs kubectl's, which only the shell's $_ gives away.
func programName(program, launcher string) string {
	base := func(path string) string { return strings.TrimSuffix(filepath.Base(path), ".exe") }
	host, _, isPlugin := strings.Cut(base(program), "-prune_review")
	switch {
	case !isPlugin:
		return "prune-review"
	case base(launcher) == "oc":
		return "oc prune-review"
	}
	return host + " prune-review"
}

func releaseOf(version string) string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
