package images

import (
	"context"
	"errors"
	"regexp"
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
			d.Press(keys)
			d.Golden(name)
		})
	}
}

// The golden screens have no colour, so this shows that colour adds no meaning.
func TestColourIsTheTerminalsOwnAndOnlyDecorates(t *testing.T) {
	foreign := regexp.MustCompile(`\x1b\[[0-9;]*(38|48|4[0-7]|3[0347]|9[0-7])[;m]`)
	defer lipgloss.SetColorProfile(lipgloss.ColorProfile())
	for name, keys := range screens {
		d := openCluster(t, nil)
		d.Press(keys)
		lipgloss.SetColorProfile(termenv.Ascii)
		without := d.App.View()
		lipgloss.SetColorProfile(termenv.TrueColor)
		with := d.App.View()
		if with == without || ansi.Strip(with) != without {
			t.Errorf("%s with colour is not the same text, coloured:\n%s", name, with)
		}
		if code := foreign.FindString(with); code != "" {
			t.Errorf("%s uses %q, which some backgrounds hide", name, code)
		}
	}
}

func TestLoadingScreen(t *testing.T) {
	d := startCluster(t, func(c *cluster, images *Config) {
		images.Load = func(_ context.Context, progress func(model.KindStatus)) (*prune.Review, error) {
			reportKinds(progress)
			c.Golden("loading")
			return nil, context.Canceled
		}
	})
	d.Sees("Reading prod", "Starting")
	if d.Resume(); !d.Exited {
		t.Error("the load did not run")
	}
}

func reportKinds(progress func(model.KindStatus)) {
	for _, kind := range append(newSnapshot().Kinds,
		model.KindStatus{Resource: "images.image.openshift.io", State: model.KindReading, Objects: 12_500, Total: 51_877},
		model.KindStatus{Resource: "jobs.batch", Source: "edge", State: model.KindReading, Objects: 500},
		model.KindStatus{Resource: "tasks.tekton.dev", State: model.KindFailed, Problem: "is forbidden for admin"},
	) {
		progress(kind)
	}
}

func TestSpecialStates(t *testing.T) {
	goal := func(bytes int64) func(*cluster, *Config) { return func(_ *cluster, i *Config) { i.Goal = bytes } }
	for name, c := range map[string]struct {
		change      func(*cluster, *Config)
		first, then string
		deletes     bool
	}{
		"a goal ahead":   {goal(3072 * mib), "goal 3.0 GiB: 778 MiB more", "Freed", true},
		"a goal reached": {goal(1024 * mib), "goal 1.0 GiB: reached", "Freed", true},
		"empty":          {func(c *cluster, _ *Config) { c.snapshot = &model.Snapshot{} }, "has no images", "deletes nothing", false},
		"read-only":      {func(_ *cluster, i *Config) { i.ReadOnly = "--read-only is set" }, "read-only", "--read-only is set", false},
		"over the limit": {func(_ *cluster, i *Config) {
			i.Refuse = func(model.Summary) error { return errors.New("more than --abort-over") }
		}, "registry ok", "more than --abort-over", false},
		"obstacles": {func(_ *cluster, i *Config) {
			i.Obstacles = func(*prune.Review) []error { return []error{errors.New("too much"), errors.New("no right")} }
		}, "registry ok", "! too much ! no right", false},
		"no registry": {func(_ *cluster, i *Config) {
			i.CheckRegistry = func(context.Context, *model.Snapshot) error {
				return errors.New("unknown CA\npass --certificate-authority")
			}
		}, "registry failed: cannot delete", "unknown CA pass --certificate-authority", false},
	} {
		t.Run(name, func(t *testing.T) {
			d := openCluster(t, c.change)
			d.Sees(c.first)
			d.Confirm()
			if d.Sees(c.then); (d.deleted != "") != c.deletes {
				t.Errorf("deleted %q", d.deleted)
			}
		})
	}
}

func TestAnEmptyPlanStillRecoversAnUnfinishedRun(t *testing.T) {
	ran := false
	d := openCluster(t, func(c *cluster, images *Config) {
		c.snapshot = &model.Snapshot{}
		images.Unfinished = func() bool { return true }
		images.Delete = func(context.Context, *prune.Review, func(model.Event)) (model.Result, error) {
			ran = true
			return model.Result{}, nil
		}
	})
	d.Confirm()
	if d.Sees("Nothing was deleted."); !ran {
		t.Error("y started no run")
	}
}

func TestAnUnreadKindBlocksDeletionUntilItIsSkipped(t *testing.T) {
	tasks := model.KindStatus{Resource: "tasks.tekton.dev", State: model.KindFailed, Problem: "is forbidden for admin"}
	d := openCluster(t, func(c *cluster, images *Config) {
		c.snapshot.Kinds = append(c.snapshot.Kinds, tasks)
		images.Skip = func(resource string) {
			c.snapshot = newSnapshot()
			c.snapshot.Kinds = append(c.snapshot.Kinds, model.KindStatus{Resource: resource, State: model.KindSkipped})
		}
	})
	d.Sees("1 kind unread: cannot delete (K)")
	d.Confirm()
	if d.Golden("summary-blocked"); d.deleted != "" {
		t.Fatalf("deleted %q", d.deleted)
	}
	d.Press("K")
	d.Golden("kinds")
	d.Press("j S")
	d.Sees("Only a kind that failed")
	d.Press("k S x")
	d.Sees("not protecting anything: tasks.tekton.dev")
	d.Press("esc")
	if d.Confirm(); d.deleted != policyDeletes {
		t.Errorf("deleted %q", d.deleted)
	}
}

func TestATerminalThatIsTooSmall(t *testing.T) {
	d := openCluster(t, nil)
	d.Press(toAPI + "j")
	before := d.App.View()
	for _, size := range [][2]int{{1, 1}, {59, 40}, {100, 15}, {30, 8}} {
		d.Resize(size[0], size[1])
		d.Fits()
	}
	d.Sees("too small: 30x8", "at least 60x16")
	d.Press("space j")
	if d.Resize(80, 24); d.App.View() != before {
		t.Errorf("keys acted on a screen that nobody could see:\n%s", d.App.View())
	}
	if d.Resize(0, 0); d.App.View() != before {
		t.Errorf("a terminal of unknown size is not taken for 80x24:\n%s", d.App.View())
	}
}

func TestACommandToPasteQuotesOddNames(t *testing.T) {
	got := inspectCommand(model.Usage{Kind: "Widget", Group: "acme.example", Namespace: "shop", Name: "a'; b"})
	if want := `-n shop get 'widget.acme.example/a'\''; b' -o yaml`; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
