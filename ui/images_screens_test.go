package ui

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var screens = map[string]string{
	"namespaces":     "j",
	"streams":        "j enter space",
	"revisions":      toAPI + "space j j j j space",
	"filter":         "/ delete",
	"explain-in-use": find("a5") + "enter",
	"explain-delete": find("a7") + "enter",
	"explain-shared": "G enter",
	"summary":        find("p1") + "space" + find("w1") + "space" + find("b4") + "space x",
	"kept":           "b",
	"audit":          "a",
	"warnings":       "W",
	"help":           "?",
}

func TestImageScreens(t *testing.T) {
	for name, keys := range screens {
		t.Run(name, func(t *testing.T) {
			d := openCluster(t, nil)
			d.press(keys)
			d.golden(name)
		})
	}
}

// The golden screens have no colour, so this shows that colour adds no meaning.
func TestColourIsTheTerminalsOwnAndOnlyDecorates(t *testing.T) {
	foreign := regexp.MustCompile(`\x1b\[[0-9;]*(38|48|4[0-7]|3[0347]|9[0-7])[;m]`)
	defer lipgloss.SetColorProfile(lipgloss.ColorProfile())
	for name, keys := range screens {
		d := openCluster(t, nil)
		d.press(keys)
		lipgloss.SetColorProfile(termenv.Ascii)
		without := d.app.View()
		lipgloss.SetColorProfile(termenv.TrueColor)
		with := d.app.View()
		if with == without || ansi.Strip(with) != without {
			t.Errorf("%s with colour is not the same text, coloured:\n%s", name, with)
		}
		if code := foreign.FindString(with); code != "" {
			t.Errorf("%s uses %q, which some backgrounds hide", name, code)
		}
	}
}

func TestLoadingScreen(t *testing.T) {
	d := startCluster(t, nil)
	d.sees("Reading prod", "Starting")
	for _, kind := range append(newSnapshot().Kinds,
		model.KindStatus{Resource: "images.image.openshift.io", State: model.KindReading, Objects: 12_500, Total: 51_877},
		model.KindStatus{Resource: "jobs.batch", Source: "edge", State: model.KindReading, Objects: 500},
		model.KindStatus{Resource: "tasks.tekton.dev", State: model.KindFailed, Problem: "is forbidden for admin"},
	) {
		d.app.top().(*loading).progress(kind)
	}
	d.golden("loading")
}

func TestSpecialStates(t *testing.T) {
	goal := func(bytes int64) func(*cluster, *Images) { return func(_ *cluster, i *Images) { i.Goal = bytes } }
	for name, c := range map[string]struct {
		change      func(*cluster, *Images)
		first, then string
		deletes     bool
	}{
		"a goal ahead":   {goal(3072 * mib), "778 MiB to go", "Freed", true},
		"a goal reached": {goal(1024 * mib), "goal reached", "Freed", true},
		"empty":          {func(c *cluster, _ *Images) { c.snapshot = &model.Snapshot{} }, "has no images", "deletes nothing", false},
		"read-only":      {func(_ *cluster, i *Images) { i.ReadOnly = "--read-only is set" }, "read-only", "--read-only is set", false},
		"over the limit": {func(_ *cluster, i *Images) {
			i.Refuse = func(model.Summary) error { return errors.New("more than --abort-over") }
		}, "registry ok", "more than --abort-over", false},
		"obstacles": {func(_ *cluster, i *Images) {
			i.Obstacles = func(*prune.Review) []error { return []error{errors.New("too much"), errors.New("no right")} }
		}, "registry ok", "! too much ! no right", false},
		"no registry": {func(_ *cluster, i *Images) {
			i.CheckRegistry = func(context.Context, *model.Snapshot) error {
				return errors.New("unknown CA\npass --certificate-authority")
			}
		}, "registry failed: cannot delete", "unknown CA pass --certificate-authority", false},
	} {
		t.Run(name, func(t *testing.T) {
			d := openCluster(t, c.change)
			d.sees(c.first)
			d.confirm()
			if d.sees(c.then); (d.deleted != "") != c.deletes {
				t.Errorf("deleted %q", d.deleted)
			}
		})
	}
}

func TestAnEmptyPlanStillRecoversAnUnfinishedRun(t *testing.T) {
	ran := false
	d := openCluster(t, func(c *cluster, images *Images) {
		c.snapshot = &model.Snapshot{}
		images.Unfinished = func() bool { return true }
		images.Delete = func(context.Context, *prune.Review, func(model.Event)) (model.Result, error) {
			ran = true
			return model.Result{}, nil
		}
	})
	d.confirm()
	if d.sees("Nothing was deleted."); !ran {
		t.Error("y started no run")
	}
}

func TestAnUnreadKindBlocksDeletionUntilItIsSkipped(t *testing.T) {
	tasks := model.KindStatus{Resource: "tasks.tekton.dev", State: model.KindFailed, Problem: "is forbidden for admin"}
	d := openCluster(t, func(c *cluster, images *Images) {
		c.snapshot.Kinds = append(c.snapshot.Kinds, tasks)
		images.Skip = func(resource string) {
			c.snapshot = newSnapshot()
			c.snapshot.Kinds = append(c.snapshot.Kinds, model.KindStatus{Resource: resource, State: model.KindSkipped})
		}
	})
	d.sees("1 kind unread: cannot delete (K)")
	d.confirm()
	if d.golden("summary-blocked"); d.deleted != "" {
		t.Fatalf("deleted %q", d.deleted)
	}
	d.press("K")
	d.golden("kinds")
	d.press("j S")
	d.sees("Only a kind that failed")
	d.press("k S x")
	d.sees("not protecting anything: tasks.tekton.dev")
	d.press("esc")
	if d.confirm(); d.deleted != policyDeletes {
		t.Errorf("deleted %q", d.deleted)
	}
}

func TestATerminalThatIsTooSmall(t *testing.T) {
	d := openCluster(t, nil)
	d.press(toAPI + "j")
	before := d.app.View()
	for _, size := range [][2]int{{1, 1}, {59, 40}, {100, 15}, {30, 8}} {
		d.resize(size[0], size[1])
		d.fits()
	}
	d.sees("too small: 30x8", "at least 60x16")
	d.press("space j")
	if d.resize(80, 24); d.app.View() != before {
		t.Errorf("keys acted on a screen that nobody could see:\n%s", d.app.View())
	}
	if d.resize(0, 0); d.app.View() != before {
		t.Errorf("a terminal of unknown size is not taken for 80x24:\n%s", d.app.View())
	}
}

func TestWrapLosesNothingAndKeepsFlagsWhole(t *testing.T) {
	for name, c := range map[string]struct {
		message string
		want    []string
	}{
		"at spaces":    {"pass --skip-kind now", []string{"pass", "--skip-kind", "now"}},
		"a long word":  {"at 0123456789abcdef x", []string{"at", "0123456789ab", "cdef x"}},
		"wide letters": {"日本語日本語日本", []string{"日本語日本語", "日本"}},
		"lines":        {"a\n\nb", []string{"a", "", "b"}},
	} {
		if got := wrap(c.message, 12); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestACommandToPasteQuotesOddNames(t *testing.T) {
	got := inspectCommand(model.Usage{Kind: "Widget", Group: "acme.example", Namespace: "shop", Name: "a'; b"})
	if want := `-n shop get 'widget.acme.example/a'\''; b' -o yaml`; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
