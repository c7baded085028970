// Package report writes plans, findings and the figures of a run for people and
// for monitoring: as a table, CSV, Markdown, HTML or Prometheus metrics. Text
// from outside stays text on a terminal, in a spreadsheet and in a browser.
package report

import (
	"fmt"
	"slices"
	"strings"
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
