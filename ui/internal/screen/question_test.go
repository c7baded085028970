package screen_test

import (
	"testing"

	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/screentest"
)

func TestAQuestionEndsTheAppWithItsAnswer(t *testing.T) {
	for keys, want := range map[string]string{"s enter": "shops", "s esc": ""} {
		answer := ""
		d := screentest.New(t, "", func(a *screen.App) {
			prompt := screen.Prompt{Label: "Namespace:", Accept: func(text string) { answer = text }}
			a.AskAndExit("Choose", func(s *layout.Block) { s.Paragraph(layout.Plain, "Which one?") }, prompt, "shop")
		})
		d.Resume()
		d.Sees("Which one?", "Namespace: shop")
		if d.Press(keys); answer != want || !d.Exited {
			t.Errorf("%s: the answer is %q, and exited is %v", keys, answer, d.Exited)
		}
	}
}
