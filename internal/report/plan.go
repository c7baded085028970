package report

import (
	"bufio"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// WritePlan writes a plan as a stream. JSON and YAML hold all of it, and package
// files reads them. Table and CSV list every revision and untagged image. Markdown and
// HTML are a report of what goes, for sign-off.
func WritePlan(w io.Writer, plan model.Plan, format Format, objections Objections) error {
	if plan.Namespaces == nil {
		plan.Namespaces = slices.Values([]model.PlanNamespace{})
	}
	if plan.Revisions == nil {
		plan.Revisions = slices.Values([]model.PlanRevision{})
	}
	if plan.Images == nil {
		plan.Images = slices.Values([]model.PlanImage{})
	}
	return buffered(w, func(w *bufio.Writer) error {
		switch format {
		case JSON, YAML:
			return files.WritePlan(w, plan, files.Syntax(format))
		case Table:
			return writePlanTable(w, plan)
		case CSV:
			return writePlanCSV(w, plan)
		case Markdown, HTML:
			writeSignOff(newPage(w, format), plan, objections)
			return nil
		}
		return unknownFormat(string(format))
	})
}

// planRows yields every revision, then every untagged image as one with no tag.
func planRows(plan model.Plan) iter.Seq[model.PlanRevision] {
	return func(yield func(model.PlanRevision) bool) {
		for revision := range plan.Revisions {
			if !yield(revision) {
				return
			}
		}
		for image := range plan.Images {
			if image.Untagged && !yield(untaggedRow(image)) {
				return
			}
		}
	}
}

func untaggedRow(i model.PlanImage) model.PlanRevision {
	return model.PlanRevision{
		Stream: i.Stream, Digest: i.Digest, Created: i.Created, Action: i.Action, Size: i.Size, Frees: i.Frees, Reasons: i.Reasons,
		Imported: i.Imported, Commit: i.Commit,
	}
}

func writePlanTable(w *bufio.Writer, plan model.Plan) error {
	columns := []column{
		{title: "Stream"}, {title: "Tag", narrow: true}, {title: "#", numeric: true}, {title: "Digest"}, {title: "Age", numeric: true},
		{title: "Size", numeric: true}, {title: "Frees", numeric: true}, {title: "Action"}, {title: "Why"},
	}
	err := writeTable(w, columns, planRows(plan), func(cells []string, r model.PlanRevision) []string {
		frees, action := "", "keep"
		if r.Action == model.Delete {
			frees, action = freesOf(r), model.VerdictDelete.String()
		}
		return append(cells, r.Stream.String(), r.Tag, position(r), r.Digest.Short(), age(r, plan.Taken), text.Size(r.Size), frees, action)
	}, func(r model.PlanRevision) string { return text.Why(r.Reasons) })
	put(w, "\n", totalsSentence(plan.Summary), "\n")
	return err
}

func writePlanCSV(w *bufio.Writer, plan model.Plan) error {
	titles := []string{"stream", "tag", "revision", "digest", "created", "action", "size_bytes", "frees_bytes", "rules", "why"}
	return writeCSV(w, titles, seq.Map(planRows(plan), func(r model.PlanRevision) []string {
		rules := seq.MapSlice(r.Reasons, func(reason model.Reason) string { return string(reason.Rule) })
		return []string{
			r.Stream.String(), r.Tag, position(r), r.Digest.String(), r.Created.UTC().Format(time.RFC3339), string(r.Action),
			strconv.FormatInt(r.Size, 10), strconv.FormatInt(r.Frees, 10), strings.Join(rules, " "), text.Why(r.Reasons),
		}
	}))
}

// freesOf labels an imported image, whose layers the registry may never have stored.
func freesOf(r model.PlanRevision) string {
	if r.Imported && r.Frees == 0 {
		return "imported"
	}
	return text.Size(r.Frees)
}

func position(r model.PlanRevision) string {
	if r.Tag == "" {
		return ""
	}
	return strconv.Itoa(r.Position)
}

func age(r model.PlanRevision, now time.Time) string {
	if r.Created.IsZero() {
		return ""
	}
	return text.Age(now.Sub(r.Created))
}

func totalsSentence(s model.Summary) string {
	if s.DeleteRevisions == 0 && s.DeleteImages == 0 {
		return "Nothing is deleted: the plan keeps " + text.Count(s.Revisions, "revision") + " and " + text.Size(s.StoredBytes) + "."
	}
	return "The plan removes " + text.Number(s.DeleteRevisions) + " of " + text.Count(s.Revisions, "revision") +
		", deletes " + text.Count(s.DeleteImages, "image") + ", and frees " + text.Size(s.FreedBytes) + " of " + text.Size(s.StoredBytes) + "."
}
