package freemore

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

func (t *Tab) savePath() string { return cmp.Or(t.backend.PolicyFile(), "policy.yaml") }

func (t *Tab) save() {
	if len(picked(t.ways)) == 0 && t.base.Policy().RevisionsSource != model.Unsaved {
		t.app.Tell("There is no new rule to save. Tick one in Free more (3), or write one with n.")
		return
	}
	t.askToSave("The ticked rules go after the file's own, and its comments stay. Nothing is deleted.", t.ways, func() {})
}

// askToSave takes a second enter for a file that exists and is not the policy in force.
func (t *Tab) askToSave(help string, ways []suggest.Way, then func()) {
	p, warnedOf := screen.Prompt{Label: "Save to:", Help: help}, ""
	p.Accept = func(typed string) {
		path := screen.ExpandHome(typed)
		if _, err := os.Stat(path); err == nil && t.backend.PolicyFile() == "" && typed != warnedOf {
			warnedOf = typed
			t.app.Ask(p, typed)
			t.app.Warn("%s exists. Press enter again to add to it: its own rules then apply here too.", typed)
		} else if typed != "" {
			t.write(path, ways, then, func() { t.app.Ask(p, typed) })
		}
	}
	t.app.Ask(p, t.savePath())
}

func (t *Tab) write(path string, ways []suggest.Way, then, failed func()) {
	inForce, rules := suggest.Apply(t.base.Policy(), ways), suggest.PickedRules(ways)
	t.app.Await(t.app.Uninterrupted(func() screen.Update {
		err := t.backend.SavePolicy(path, inForce, rules)
		return func() {
			if err != nil {
				failed()
				t.app.Warn("Not saved: %v", err)
				return
			}
			t.host.SetPolicy(withoutUnsavedRules(inForce), func() {
				t.tried, t.app.Unsaved = nil, t.app.Unsaved && t.host.Review().Group(prune.Cluster).Changed > 0
				t.decidedAgain("Saved " + path + ": next time, pass --policy=" + text.ShellWord(path) + ".")
				then()
			})
		}
	}))
}

// decidedAgain follows a change to the policy's file.
func (t *Tab) decidedAgain(did string) {
	if t.app.CurrentTab() == screen.FreeMoreTab {
		t.refresh()
	}
	t.app.Tell("%s The plan frees %s.", did, text.Size(t.host.Review().Summary().FreedBytes))
}

func (t *Tab) editPolicy() {
	if t.backend.PolicyFile() == "" {
		t.askToSave("There is no policy file yet. Name one, and it opens in your editor.", t.tried, t.runEditor)
		return
	}
	t.runEditor()
}

func (t *Tab) runEditor() {
	path := t.backend.PolicyFile()
	words := strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi"))
	t.app.Exec(exec.Command(words[0], append(words[1:], path)...), func(err error) {
		// An editor that fails may have written the file all the same.
		t.host.SetPolicy(t.host.Review().Policy(), func() {
			t.decidedAgain("Read " + filepath.Base(path) + " again.")
			if err != nil {
				t.app.Warn("The editor failed: %v. Set $EDITOR to one that works.", err)
			}
		})
	})
}
