package freemore_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/demo"
	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/images"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/screentest"
)

const goal = 150 << 30

// user counts the keys that it presses on the demo's screen.
type user struct {
	*screentest.Driver
	session *session.Session
	pressed int
}

func (u *user) press(keys string) {
	for name := range strings.FieldsSeq(keys) {
		u.pressed++
		if special, found := map[string]tea.KeyType{"ctrl+s": tea.KeyCtrlS, "tab": tea.KeyTab}[name]; found {
			u.Send(tea.KeyMsg{Type: special})
		} else {
			u.Press(name)
		}
		u.Fits()
	}
}

// inDemo opens the demo with a goal, in an empty folder. A policy that is not empty is written and named first.
func inDemo(t *testing.T, policy string, use func(*user)) {
	t.Chdir(t.TempDir())
	fixture.Must(t, demo.WithSandbox(generate.Demo(time.Now(), 0), func(config kube.Config, folder string) error {
		var f flags.Review
		f.Connection.Config = config
		if policy != "" {
			f.Source.Inputs.Policy = "policy.yaml"
			fixture.Must(t, os.WriteFile("policy.yaml", []byte("apiVersion: prune-review/v1\nkind: Policy\n"+policy), 0o600))
		}
		options, err := f.Options(apply.Tuning{})
		fixture.Must(t, err)
		options.PinsFile = filepath.Join(folder, "pins.yaml")
		s, err := session.Open(options)
		fixture.Must(t, err)
		d := screentest.New(t, "", func(app *screen.App) {
			images.Start(app, images.Config{Goal: goal, Load: s.Load, Redecide: s.Redecide, Delete: s.Run, Policy: s})
		})
		use(&user{Driver: d.Resume(), session: s})
		return nil
	}))
}

func TestFromTheFirstScreenToASavedPolicyAndItsConfirmationInTenKeys(t *testing.T) {
	inDemo(t, "", func(u *user) {
		u.Sees("press 3")
		u.press("3")
		u.Sees("[x]", "ci-builds/* commit-<hex7>", "Press ctrl-s")
		u.press("ctrl+s")
		u.Sees("Save to: policy.yaml")
		u.press("enter")
		u.Sees("Saved policy.yaml", "Press x")
		u.press("x")
		u.Sees("CANNOT BE UNDONE", "goal 150.0 GiB: reached")
		saved, err := u.session.Load(t.Context(), func(model.KindStatus) {})
		fixture.Must(t, err)
		if freed := saved.Summary().FreedBytes; freed < goal || u.pressed > 10 {
			t.Errorf("after %d keys the saved policy frees %d bytes", u.pressed, freed)
		}
		fixture.Same(t, "policy.yaml", filepath.Base(u.session.WithInputs(model.Plan{}).Inputs.Policy))
	})
}

func TestLookingAtTheTabChangesNoPlan(t *testing.T) {
	inDemo(t, "", func(u *user) {
		u.press("3 1")
		u.Lacks("reached")
		u.press("ctrl+s")
		u.Sees("no new rule to save")
		u.press("3 = enter")
		u.Sees("goal 150.0 GiB: reached", "1 rule in the plan, not saved")
		u.press("space")
		u.Lacks("reached")
		u.press("= 500Gi enter")
		u.Sees("keep the newest 3", "keep 1 revision", "short of the goal of 500.0 GiB", "No safe rule frees more")
		u.press("= 80% enter")
		u.Sees("size is unknown")
	})
}

func TestTheFormPreviewsAndWarnsOfNamedTags(t *testing.T) {
	inDemo(t, "", func(u *user) {
		u.press("/ ci-builds/e2e-runner:commit enter n")
		u.Sees("Streams ci-builds/e2e-runner", "Tags commit-<hex7>", "Matches 106 tags in 1 stream", "removes 96 tags")
		u.press("0")
		u.Sees("removes 6 tags")
		u.press("x")
		u.Sees("is not a count")
		u.press("ctrl+u 5 up ctrl+u * enter")
		u.Sees("such as ci-builds/e2e-runner:main. Press enter again")
		u.press("ctrl+u commit-* enter P")
		u.Sees("not saved", "101 of 106 ci-builds/e2e-runner commit-*")
	})
}

func TestAnotherPolicyFileTakesASecondEnter(t *testing.T) {
	inDemo(t, "", func(u *user) {
		const theirs = "apiVersion: prune-review/v1\nkind: Policy\n# theirs\nkeepTagRevisions: 5\n"
		fixture.Must(t, os.WriteFile("policy.yaml", []byte(theirs), 0o600))
		u.press("3 ctrl+s enter")
		fixture.Same(t, theirs, fixture.Load(t, "policy.yaml"))
		u.press("enter")
		u.Sees("keep 5 per tag", "1 tag rule")
		fixture.Same(t, true, strings.HasPrefix(fixture.Load(t, "policy.yaml"), theirs+"rules:\n"))
	})
}

func TestAPinIsRemovedOnlyAfterYes(t *testing.T) {
	inDemo(t, "rules:\n  - {tags: [commit-*], keepTags: 50}\npins:\n  - {ref: 'shop/cart:latest', reason: audit}\n", func(u *user) {
		u.press("P")
		u.Sees("policy.yaml:4", "policy.yaml:6 pin shop/cart:latest, audit")
		u.press("j D enter")
		fixture.Same(t, true, strings.Contains(fixture.Load(t, "policy.yaml"), "audit"))
		u.press("D y enter")
		u.Sees("Removed the pin from policy.yaml", "1 rule, 0 pins")
		fixture.Same(t, false, strings.Contains(fixture.Load(t, "policy.yaml"), "audit"))
	})
}
