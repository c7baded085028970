package ui

import (
	"context"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// OfferNamespace tells a user who may not read the whole cluster that they can
// review one namespace, and asks which. It returns "" if they decline.
func OfferNamespace(ctx context.Context, cluster model.Cluster, suggested string) (namespace string, err error) {
	explain := func(s *layout.Block) {
		s.BlankLine()
		s.Paragraph(layout.Strong, "You may not list the images of the whole cluster.")
		s.BlankLine()
		s.Paragraph(layout.Plain, "You can review one namespace with the rights that you have there: see what a prune would delete and why, "+
			"and pin what must stay. Other namespaces are not checked, and nothing can be deleted.")
		s.BlankLine()
		s.Paragraph(layout.Plain, "Next time, --only-namespace goes there directly.")
	}
	prompt := screen.Prompt{Label: "Namespace:", Help: "Press enter to review it, or esc to quit.", Accept: func(name string) { namespace = name }}
	_, err = screen.Show(ctx, cluster, "", func(app *screen.App) { app.AskAndExit("Review one namespace", explain, prompt, suggested) })
	return namespace, err
}
