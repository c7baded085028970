package content

import (
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

// Layers is the key that calls ShowLayers.
var Layers = keys.New("L", "list the image's layers, and who shares each")

// ShowLayers lists the layers of an entry's image, from its base up.
func ShowLayers(app *screen.App, host tabs.Host, e prune.Entry) {
	const barWidth = 8
	x := host.Review().ExplainBriefly(e)
	layers := x.Content.Layers
	if len(layers) == 0 {
		app.Tell("No layer of this image is known.")
		return
	}
	var largest int64
	for _, layer := range layers {
		largest = max(largest, layer.Size)
	}
	m := &screen.Menu{Title: text.Revision(x.Stream, x.Tag, x.Position, x.Digest) + " > layers", Note: text.Size(x.Size)}
	for _, layer := range layers {
		m.Rows = append(m.Rows, layout.Line{
			layout.Plain.Of(layer.Digest.Short()), layout.Plain.Of(text.Size(layer.Size)), bar(barWidth, layer, largest, x), layout.Plain.Of(text.LayerSharing(layer)),
		})
	}
	m.Columns = func(int) []layout.Column {
		return []layout.Column{{Title: "LAYER", Width: 12}, layout.RightColumn("SIZE", layout.SizeWidth), {Width: barWidth}, {Title: "SHARED"}}
	}
	m.Footer = func(row int) []layout.Line {
		return []layout.Line{{layout.Gap(layout.Margin), layout.Faint.Of(layers[row].Digest.String())}}
	}
	m.Keys = []keys.Action{keys.Open.Does("who shares it", func() { showSharing(app, host, layers[m.Table.Cursor]) }), app.Back(), app.Help()}
	app.Push(m)
}

func showSharing(app *screen.App, host tabs.Host, layer model.Layer) {
	review := host.Review()
	app.Await(func() screen.Update {
		entries := review.Sharing(layer.ID)
		return func() { app.Push(&sharing{app: app, host: host, layer: layer, entries: entries}) }
	})
}

// sharing is the view of the revisions that have a layer. It makes only the rows
// in sight, since a base layer may be in every image.
type sharing struct {
	app     *screen.App
	host    tabs.Host
	layer   model.Layer
	entries []prune.Entry
	table   layout.Table
}

func (v *sharing) Caption() (title, note string, footer []layout.Line) {
	return "layer " + v.layer.Digest.Short(), text.Size(v.layer.Size) + ", in " + text.Count(len(v.entries), "revision"),
		[]layout.Line{{layout.Gap(layout.Margin), layout.Faint.Of("The layer is freed only when all of these are deleted.")}}
}

func (v *sharing) Draw(width, height int) (body []layout.Line, position string) {
	review := v.host.Review()
	columns := []layout.Column{
		{Title: "ACTION", Width: 9}, {Title: "REVISION", Width: min(56, width*2/5)}, {Title: "COMMIT", Width: text.CommitWidth}, layout.RightColumn("AGE", 4), {Title: "WHY"},
	}
	return v.table.Draw(width, height, columns, len(v.entries), func(i int) layout.Line {
		e := v.entries[i]
		row := review.Row(e)
		return layout.Line{
			Verdict(review, e), layout.Plain.Of(RevisionName(row)).CutMiddle(columns[1].Width),
			layout.Faint.Of(text.Commit(review.Provenance(e).Commit)), layout.Plain.Of(text.Age(review.Snapshot().Taken.Sub(row.Created))),
			layout.Plain.Of(text.Why(review.BriefReasons(e))),
		}
	})
}

func (v *sharing) Actions() []keys.Action {
	return append(keys.Movement("", v.table.Height, func(by int) { v.table.Move(by, len(v.entries)) }),
		keys.Open.Does("go to it", func() { v.host.ShowRevision(v.entries[v.table.Cursor]) }), v.app.Back(), v.app.Help())
}
