// Package format reads and writes prune-review's own files: plans, policies,
// pins, in-use lists, snapshots, reports and the figures of a run.
//
// A reader gives the same result for every way of saving a file, or an error
// with the file, the line and the cause. A writer keeps text from outside as
// text, whatever shows it: a terminal, a spreadsheet or a browser.
package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
)

// The largest files that are read.
const (
	maxPlanBytes      = 2 * input.GiB
	maxSnapshotBytes  = 2 * input.GiB
	maxAllowListBytes = input.MiB
	maxPushedBytes    = 64 * input.MiB
	maxMetricsBytes   = input.MiB
)

// Format is a way to write a plan or a report. It is a pflag.Value, whose zero
// value means that none was chosen.
type Format string

// The formats.
const (
	Table    Format = "table"
	JSON     Format = "json"
	YAML     Format = "yaml"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	HTML     Format = "html"
)

// Names lists the formats, for help and completion.
func Names() []string {
	return []string{string(Table), string(JSON), string(YAML), string(CSV), string(Markdown), string(HTML)}
}

// Set implements pflag.Value. It also takes the file endings md, yml and htm.
func (f *Format) Set(name string) error {
	chosen := Format(strings.ToLower(name))
	if full, ok := map[Format]Format{"md": Markdown, "yml": YAML, "htm": HTML}[chosen]; ok {
		chosen = full
	}
	if !slices.Contains(Names(), string(chosen)) {
		return unknownFormat(name)
	}
	*f = chosen
	return nil
}

func (f Format) String() string { return string(f) }

// Type implements pflag.Value.
func (Format) Type() string { return "format" }

func unknownFormat(name string) error {
	return fmt.Errorf("%q is not a format: use one of %s", name, strings.Join(Names(), ", "))
}
