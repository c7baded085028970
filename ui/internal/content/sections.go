// Package content shows who holds an image and what is in it: the sections of an
// explanation, the list of its layers, and who shares one.
package content

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// WriteHolders draws each workload, folded, with the path from its field to the image.
func WriteHolders(s *layout.Block, x model.Explanation, now time.Time) {
	for i, holder := range x.Holders {
		if i == 0 || holder.Strength != x.Holders[i-1].Strength {
			s.Heading(text.HoldersHeading(holder.Strength))
		}
		s.Item(layout.Accent, text.Holder(holder))
		if state := text.State(holder.State, holder.LastRun, now); state != "" {
			s.Item(layout.Caution, state)
		}
		for j, usage := range holder.UsedBy {
			reference := usage.Reference
			if j > 0 && reference == holder.UsedBy[j-1].Reference {
				reference = ""
			}
			screen.WritePath(s, text.FieldOf(holder, usage), reference, usage.Via)
		}
	}
	if x.MoreHolders > 0 {
		s.Item(layout.Faint, "and "+text.Count(x.MoreHolders, "more workload")+", which w writes to a file")
	}
	for _, check := range x.Checks {
		if check.Rule == model.RuleMissingRequest {
			screen.WriteUsers(s, text.UsersHeading(check.Rule), check.UsedBy)
		}
	}
}

// mostLayers is how many layers an explanation draws. The list of layers has them all.
const mostLayers = 8

// WriteLabels draws what the labels say, and the image's other tags.
func WriteLabels(s *layout.Block, c model.Content) {
	var facts []layout.Line
	for _, fact := range text.Content(c) {
		facts = append(facts, layout.Line{layout.Faint.Of(fact.Name), layout.Plain.Of(fact.Value)})
	}
	s.Grid("ll", facts)
}

// WriteLayers draws the largest layers.
func WriteLayers(s *layout.Block, x model.Explanation) {
	layers := slices.DeleteFunc(slices.Clone(x.Content.Layers), func(l model.Layer) bool { return l.Config })
	if len(layers) == 0 {
		return
	}
	slices.SortStableFunc(layers, func(a, b model.Layer) int { return cmp.Compare(b.Size, a.Size) })
	var rows []layout.Line
	for _, layer := range layers[:min(len(layers), mostLayers)] {
		rows = append(rows, layout.Line{bar(8, layer, layers[0].Size, x), layout.Plain.Of(text.Size(layer.Size)), layout.Plain.Of(text.LayerSharing(layer))})
	}
	s.Heading(text.Count(len(layers), "layer") + " (" + Layers.Name() + " lists who shares them)")
	s.Grid("lrl", rows)
}

// bar is red for a layer that the plan deletes.
func bar(width int, layer model.Layer, largest int64, x model.Explanation) layout.Span {
	cell := "░"
	imageStays := x.Verdict != model.VerdictDelete || slices.ContainsFunc(x.Reasons, func(r model.Reason) bool { return r.Rule == model.RuleListed })
	if !imageStays && layer.KeptOthers == 0 {
		cell = "█"
	}
	return layout.Meter.Of(strings.Repeat(cell, layout.BarCells(width, layer.Size, largest)))
}
