package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// WriteExplanations writes, for each verdict, the answer, then the evidence.
func WriteExplanations(w io.Writer, explanations []model.Explanation, now time.Time) error {
	out := bufio.NewWriter(w)
	for i, x := range explanations {
		if i > 0 {
			_, _ = fmt.Fprintln(out)
		}
		for _, line := range explanationLines(x, now) {
			_, _ = fmt.Fprintln(out, strings.TrimRight(text.Safe(line), " "))
		}
	}
	return out.Flush()
}

func explanationLines(x model.Explanation, now time.Time) []string {
	lines := []string{fmt.Sprintf("%s  %s: %s", text.Revision(x.Stream, x.Tag, x.Position, x.Digest), x.Verdict, text.Why(x.Reasons))}
	if !x.Digest.IsZero() {
		facts := append([]string{text.Age(now.Sub(x.Created)) + " old", text.Size(x.Size) + ", of which " + text.Size(x.Own.Bytes) + " is in no other kept image"}, x.Platforms...)
		lines = append(lines, "  "+x.Digest.String(), "  "+strings.Join(facts, ", "))
	}
	if x.AtRisk {
		lines = append(lines, "  ! The cluster's scheduled pruner will delete it at its next run.")
	}
	for _, check := range x.Checks {
		if len(check.UsedBy) > 0 {
			lines = append(lines, "  "+text.UsersHeading(check.Rule))
		}
		for _, user := range check.UsedBy {
			lines = append(lines, "    "+text.User(user), "      "+user.Field, "      "+user.Reference)
			for _, step := range user.Via {
				lines = append(lines, "      "+step)
			}
		}
	}
	return append(append(lines, "  Rules"), checkLines(x)...)
}

func checkLines(x model.Explanation) []string {
	var grid strings.Builder
	table := tabwriter.NewWriter(&grid, 0, 0, 2, ' ', 0)
	for _, check := range x.Checks {
		rule, fact, flag := text.Check(check)
		_, _ = fmt.Fprintf(table, "    %s\t%s\t%s\t%s\n", text.Effect(check, x.Verdict), rule, fact, flag)
	}
	_ = table.Flush()
	return strings.Split(strings.TrimSuffix(grid.String(), "\n"), "\n")
}
