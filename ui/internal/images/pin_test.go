package images

import (
	"context"
	"errors"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestAPinGoesWhereTheUserSays(t *testing.T) {
	for key, want := range map[string]struct{ onStream, onMachine int }{"e": {1, 0}, "m": {0, 1}, "enter": {0, 1}, "esc": {0, 0}} {
		onStream := 0
		d := openCluster(t, func(_ *cluster, images *Config) {
			images.PinOnStream = func(context.Context, model.Pin) error { onStream++; return nil }
		})
		d.Press(find("a4") + "p audit enter")
		d.Sees("Everyone", "This machine")
		d.Press(key)
		if onStream != want.onStream || len(d.pins) != want.onMachine {
			t.Errorf("%s: %d on the stream and %d on this machine", key, onStream, len(d.pins))
		}
	}
}

func TestAPinThatTheClusterRefusesIsNotShownAsPinned(t *testing.T) {
	d := openCluster(t, func(_ *cluster, images *Config) {
		images.PinOnStream = func(context.Context, model.Pin) error { return errors.New("forbidden") }
	})
	d.Press(find("a4") + "p enter e")
	d.Sees("Not pinned: forbidden", "DELETE")
}
