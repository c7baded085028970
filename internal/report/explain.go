package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/prune-review/prune-review/internal/seq"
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
		writeLines(out, explanationLines(x, now))
	}
	return out.Flush()
}

func explanationLines(x model.Explanation, now time.Time) []string {
	lines := []string{fmt.Sprintf("%s  %s: %s", text.Revision(x.Stream, x.Tag, x.Position, x.Digest), x.Verdict, text.Why(x.Reasons))}
	if !x.Digest.IsZero() {
		facts := append([]string{text.Old(now.Sub(x.Created), x.Age), text.Size(x.Size) + ", of which " + text.Size(x.Own.Bytes) + " is in no other kept image"}, x.Platforms...)
		lines = append(lines, "  "+x.Digest.String(), "  "+strings.Join(facts, ", "))
	}
	if x.AtRisk {
		lines = append(lines, "  ! The cluster's ImagePruner will delete it at its next run.")
	}
	lines = slices.Concat(lines, holderLines(x, now), contentLines(x.Content))
	return append(append(lines, "  Rules"), checkLines(x)...)
}

func writeLines(out *bufio.Writer, lines []string) {
	for _, line := range lines {
		put(out, strings.TrimRight(text.Safe(line), " "), "\n")
	}
}

// holderLines gives each workload with the path from its field to the image.
func holderLines(x model.Explanation, now time.Time) (lines []string) {
	for i, holder := range x.Holders {
		if i == 0 || holder.Strength != x.Holders[i-1].Strength {
			lines = append(lines, "  "+text.HoldersHeading(holder.Strength))
		}
		lines = append(lines, "    "+text.Holder(holder)+"  "+text.State(holder.State, holder.LastRun, now))
		for _, user := range holder.UsedBy {
			for _, step := range append([]string{text.FieldOf(holder, user), user.Reference}, user.Via...) {
				lines = append(lines, "      "+step)
			}
		}
	}
	if x.MoreHolders > 0 {
		lines = append(lines, "    and "+text.Count(x.MoreHolders, "more workload")+", which `images -o json` lists")
	}
	for _, check := range x.Checks {
		if check.Rule == model.RuleMissingRequest {
			lines = append(lines, "  "+text.UsersHeading(check.Rule))
			for _, user := range check.UsedBy {
				lines = append(lines, "    "+text.User(user), "      "+user.Field, "      "+user.Reference)
			}
		}
	}
	return lines
}

func contentLines(content model.Content) (lines []string) {
	var facts, layers [][]string
	for _, fact := range text.Content(content) {
		facts = append(facts, []string{fact.Name, fact.Value})
	}
	for _, layer := range content.Layers {
		layers = append(layers, []string{layer.Digest.Short(), fmt.Sprintf("%9s", text.Size(layer.Size)), text.LayerSharing(layer)})
	}
	if len(facts) > 0 {
		lines = append([]string{"  Image"}, gridLines(facts)...)
	}
	if len(layers) > 0 {
		lines = append(append(lines, "  Layers"), gridLines(layers)...)
	}
	return lines
}

func checkLines(x model.Explanation) []string {
	return gridLines(seq.MapSlice(x.Checks, func(check model.Check) []string {
		rule, fact, flag := text.Check(check)
		return []string{text.Effect(check, x.Verdict), rule, fact, flag}
	}))
}

// gridLines aligns the cells of the rows, under a heading.
func gridLines(rows [][]string) []string {
	var grid strings.Builder
	table := tabwriter.NewWriter(&grid, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(table, "    "+strings.Join(seq.MapSlice(row, text.Safe), "\t"))
	}
	_ = table.Flush()
	return strings.Split(strings.TrimSuffix(grid.String(), "\n"), "\n")
}
