package report

import (
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

func beginNamespace(p page, t *totals, now time.Time) {
	p.section(t.id(), t.title())
	var parts []string
	if t.revisions > 0 {
		parts = append(parts, text.Count(t.revisions, "revision"))
	}
	if t.untagged > 0 {
		parts = append(parts, text.Count(t.untagged, "untagged image"))
	}
	sentence := "The plan removes " + strings.Join(parts, " and ") + " here, which frees " + text.Size(t.frees) + "."
	if t.tags > 0 {
		sentence += " " + text.Count(t.tags, "whole tag") + " will be gone."
	}
	if t.moved > 0 {
		sentence += " " + text.Count(t.moved, "tag") + " will name an older image."
	}
	p.paragraph(sentence)
	if t.revisions+t.untagged > summariseAbove {
		writeStreams(p, t, now)
	}
	p.table([]column{
		{title: "Image"}, {title: "Tag"}, {title: "Commit"}, {title: "Age", numeric: true}, {title: "Size", numeric: true}, {title: "Frees", numeric: true}, {title: "Why"},
	}, t.revisions+t.untagged)
}

// summariseAbove is the number of rows that a reader takes in with no summary.
const summariseAbove = 20

func writeStreams(p page, namespace *totals, now time.Time) {
	p.table([]column{
		{title: "Stream"}, {title: "Revisions", numeric: true}, {title: "Whole tags", numeric: true},
		{title: "Untagged images", numeric: true}, {title: "Ages", numeric: true}, {title: "Frees", numeric: true},
	}, len(namespace.streams))
	for _, t := range namespace.streams {
		ages := cell{text: text.Age(now.Sub(t.newest)) + " to " + text.Age(now.Sub(t.oldest))}
		p.row(cell{text: t.stream}, number(t.revisions), number(t.tags), number(t.untagged), ages, sizeBar(t.frees, namespace.frees))
	}
	p.endTable()
}

func endNamespace(p page, t *totals, example removal) {
	if t == nil {
		return
	}
	p.endTable()
	p.paragraph("To keep one of these, ask for a pin with its Image, like this:")
	p.code([]string{"  - ref: " + files.YAMLString(example.pinRef()), "    reason: why it must stay"})
}

func removalCells(r removal, now time.Time, largest int64) []cell {
	tag := cell{text: r.Tag + " #" + position(r.PlanRevision)}
	switch r.effect {
	case tagGoes:
		tag = cell{text: tag.text + ", whole tag", style: alarming}
	case tagMoves:
		tag = cell{text: tag.text + ", tag moves back", style: alarming}
	case noTag:
		tag.text = "(untagged)"
	case tagStays:
	}
	return []cell{
		{text: r.pinRef(), style: literal}, tag, {text: text.Commit(r.Commit), style: literal}, {text: age(r.PlanRevision, now)},
		sizeBar(r.Size, largest), {text: freesOf(r.PlanRevision)}, {text: text.Why(r.Reasons)},
	}
}

// pinRef returns the ref of a pin that keeps r.
func (r removal) pinRef() string {
	if r.Digest.IsZero() {
		return r.Stream.String() + ":" + r.Tag
	}
	algorithm, _, _ := strings.Cut(r.Digest.String(), ":")
	if r.Stream == (model.StreamName{}) {
		return algorithm + ":" + r.Digest.Short()
	}
	return r.Stream.String() + "@" + algorithm + ":" + r.Digest.Short()
}

func (t *totals) id() string    { return "namespace-" + t.namespace }
func (t *totals) title() string { return t.namespace }

func number(n int) cell { return cell{text: text.Number(n)} }

func sizeBar(size, largest int64) cell {
	return cell{text: text.Size(size), style: barred, bar: float64(max(size, 0)) / float64(max(largest, 1))}
}
