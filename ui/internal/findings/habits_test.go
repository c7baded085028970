package findings

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestRangesAndPatternsAmongLeftovers(t *testing.T) {
	for name, c := range map[string]struct {
		keys string
		want []string
	}{
		"a range that begins marked is kept":  {"v G space", nil},
		"one that begins kept spares data":    {"G v g space", []string{"old-settings", "old-webhook", "metrics"}},
		"a pattern":                           {"/ met* enter D", []string{"old-settings", "old-webhook", "metrics"}},
		"an age matches no object":            {"/ age<1h enter D", []string{"old-settings", "old-webhook"}},
		"and cannot be inverted to mark them": {"/ !age>1h enter D", []string{"old-settings", "old-webhook"}},
	} {
		t.Run(name, func(t *testing.T) {
			d, deleted := openLeftovers(t, nil)
			d.Press(c.keys)
			d.Confirm()
			if diff := cmp.Diff(c.want, *deleted); diff != "" {
				t.Errorf("deleted (-want +got):\n%s", diff)
			}
		})
	}
}

func TestALeftoverIsCopiedAndShown(t *testing.T) {
	var terminal strings.Builder
	d, _ := openLeftovers(t, func(config *Config[*upgrade]) {
		config.YAML = func(_ *upgrade, f model.Finding) ([]byte, error) { return []byte("name: " + f.Object.Name), nil }
	})
	d.App.Terminal = &terminal
	d.Press("/ locked enter c Y")
	d.Sees("name: signing-key")
	if want := ansi.SetSystemClipboard("secret/signing-key -n ci"); terminal.String() != want {
		t.Errorf("sent %q, want %q", terminal.String(), want)
	}
}
