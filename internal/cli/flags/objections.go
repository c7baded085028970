package flags

import (
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/report"
)

// registerObjections adds what a report for sign-off tells the teams.
func registerObjections(set *pflag.FlagSet, objections *report.Objections) {
	set.Var(dateValue{&objections.Deadline}, "deadline", "in a Markdown or HTML report, the last `date` for objections, as 2027-01-31")
	set.StringVar(&objections.Contact, "contact", "", "in such a report, the `name` or address to which objections go")
}

type dateValue struct{ date *time.Time }

func (v dateValue) Set(text string) (err error) {
	if *v.date, err = time.Parse(time.DateOnly, text); err != nil {
		return fmt.Errorf("%q is not a date: write it as 2027-01-31", text)
	}
	return nil
}

func (v dateValue) String() string {
	if v.date.IsZero() {
		return ""
	}
	return v.date.Format(time.DateOnly)
}

func (dateValue) Type() string { return "date" }
