// Package freemore is the tab that proposes rules, the form that edits one, and
// the list of the policy's rules and pins.
package freemore

import (
	"slices"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

// Backend reads and writes the policy.
type Backend interface {
	// PolicyFile is empty until a policy is named or saved.
	PolicyFile() string
	FixedRevisions() bool
	CheckRule(model.TagRule) error
	// SavePolicy adds rules to a file, which the host follows from then on.
	SavePolicy(path string, inForce model.Policy, rules []model.TagRule) error
	Unpin(model.Pin) (file string, err error)
}

var (
	newRuleKey = keys.New("n", "write a rule for tags like these, and see what it frees")
	rulesKey   = keys.New("P", "the policy: its rules, and its pins, which can be removed")
	editorKey  = keys.New("e", "edit the policy in $EDITOR, and decide again").Writing()
	saveKey    = keys.New("ctrl-s", "save the ticked rules to the policy file", "ctrl+s").Writing()
	tickKey    = keys.New("space", "try the rule in the plan, or take it out", " ")
	editKey    = keys.New("enter", "change the rule, or read the advice")
	goalKey    = keys.New("=", "set the goal, and tick the mildest rules that reach it")
)

// Tab holds the ways to free more, and which of them the user is trying.
type Tab struct {
	app     *screen.App
	host    tabs.Host
	backend Backend

	// base is the host's review at a version, without the ways that are tried. It never changes.
	base    *prune.Review
	version int
	// baseRevisions is the count of revisions that base keeps, and outlasts it.
	baseRevisions int
	// tried are the ways that the host's plan has.
	tried []suggest.Way

	ways   []suggest.Way
	advice []suggest.Advice
	// listed is set once ways and advice hold the proposal for base.
	listed bool
	// proposed is set while the ticks are in no plan. To look at the tab must not make a plan delete more.
	proposed bool
	// nearest is set while the ticks are those that were proposed for the goal.
	nearest bool

	table  layout.Table
	detail *screen.Later[string, ruleDetail]
}

// Add adds the tab, and with first opens it after the first load. It returns nil if backend is.
func Add(app *screen.App, host tabs.Host, backend Backend, first bool) *Tab {
	if backend == nil {
		return nil
	}
	t := &Tab{app: app, host: host, backend: backend}
	app.AddTab(screen.Tab{Number: screen.FreeMoreTab, Open: t.open, Badge: t.badge, Loaded: t.forget, First: first})
	return t
}

// forget drops what holds an earlier snapshot. The ways that are tried stay.
func (t *Tab) forget() { t.base, t.advice, t.listed = nil, nil, false }

func (t *Tab) open() screen.View {
	t.refresh()
	return t
}

func (t *Tab) badge() layout.Span {
	if len(t.tried) == 0 {
		return layout.Span{}
	}
	return layout.Caution.Of("*")
}

// ListActions are the keys that the list of images borrows. guess gives the rule for the row under the cursor.
func (t *Tab) ListActions(guess func() func(*prune.Review) model.TagRule) []keys.Action {
	if t == nil {
		return nil
	}
	// Here the user does not see what is merely proposed.
	withTried := func(do func()) func() {
		return func() {
			t.withBase(func() {
				if t.proposed {
					t.ways, t.listed, t.proposed = slices.Clone(t.tried), false, false
				}
				do()
			})
		}
	}
	return []keys.Action{
		newRuleKey.Does("new rule", withTried(func() { t.openForm(len(t.ways), guess()) })),
		rulesKey.Does("policy", t.showRules), editorKey.Does("", withTried(t.editPolicy)), saveKey.Does("", withTried(t.save)),
	}
}
