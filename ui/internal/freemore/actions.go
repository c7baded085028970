package freemore

import (
	"slices"
	"strconv"

	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// Actions implements screen.View.
func (t *Tab) Actions() []keys.Action {
	onReview := t.host.ReviewActions()
	for i, action := range onReview {
		if action.Is(keys.Delete, keys.Write) && t.proposed {
			onReview[i].Do = func() { t.try(t.ways, action.Do) }
		}
	}
	return slices.Concat(keys.Movement("", t.table.Height, t.move), []keys.Action{
		tickKey.Does("try", t.tick), editKey.Does("edit", t.edit), goalKey.Does("goal", t.askForGoal), saveKey.Does("save", t.save),
	}, onReview, []keys.Action{
		newRuleKey.Does("new rule", func() {
			t.openForm(len(t.ways), func(r *prune.Review) model.TagRule { return suggest.GuessForGroup(r, prune.Cluster) })
		}),
		rulesKey.Does("policy", t.showRules), editorKey.Does("editor", t.editPolicy),
		keys.Explain.Does("", t.explain), t.app.Back(), t.app.Help(),
	})
}

func (t *Tab) move(by int) {
	t.table.Move(by, t.rows())
	if i := t.table.Cursor; t.listed && i < len(t.ways) && t.ways[i].Rule != nil {
		wantDetail(t.app, t.detail, t.base, suggest.FileRules(t.base.Policy()), *t.ways[i].Rule)
	}
}

func (t *Tab) tick() {
	if t.table.Cursor >= len(t.ways) {
		t.app.Tell("Advice is never ticked: only a person can tell whether this may be deleted. Press enter to read it.")
		return
	}
	way := t.ways[t.table.Cursor]
	way.Picked = !way.Picked
	t.set(t.table.Cursor, way, "")
}

// set tries a way in place of the one at index, or after the last.
func (t *Tab) set(index int, way suggest.Way, hint string) {
	t.nearest = false
	t.try(slices.Replace(slices.Clone(t.ways), index, min(index+1, len(t.ways)), way), func() {
		t.app.Tell("The plan now frees %s. %s", text.Size(t.host.Review().Summary().FreedBytes), hint)
	})
}

func (t *Tab) edit() {
	switch i := t.table.Cursor; {
	case i >= len(t.ways):
		t.explain()
	case t.ways[i].Rule == nil:
		t.askForRevisions(i)
	default:
		rule := *t.ways[i].Rule
		t.openForm(i, func(*prune.Review) model.TagRule { return rule })
	}
}

func (t *Tab) askForRevisions(index int) {
	p := screen.Prompt{Label: "Revisions:", Help: "How many of each tag's last pushes stay? Whatever is in use stays too."}
	p.Accept = func(typed string) {
		count, err := strconv.Atoi(typed)
		if err != nil || count < 1 {
			t.app.Ask(p, typed)
			t.app.Warn("Write a whole number, 1 or more: with 0 every tag would lose its current image.")
			return
		}
		t.set(index, suggest.Way{KeepTagRevisions: count, Picked: true}, "")
	}
	t.app.Ask(p, strconv.Itoa(t.ways[index].KeepTagRevisions))
}

func (t *Tab) askForGoal() {
	p := screen.Prompt{Label: "Goal:", Help: "How much should the plan free? Write a size such as 200Gi, or how full the registry may be, such as 80%."}
	if t.host.Goal() > 0 {
		p.Help += " With nothing, it stays " + text.Size(t.host.Goal()) + "."
	}
	p.Accept = func(typed string) {
		switch goal, err := suggest.ParseGoal(typed); {
		case typed == "" && t.host.Goal() == 0:
		case typed == "":
			t.reach(t.host.Goal())
		case err != nil:
			t.app.Ask(p, typed)
			t.app.Warn("%v", err)
		case goal.Percent > 0 && t.host.Capacity() == 0:
			t.app.Ask(p, typed)
			t.app.Warn("The registry's size is unknown. Write a size, or start again with --capacity.")
		default:
			t.reach(goal.ToFree(t.base.Summary().StoredBytes, t.host.Capacity()))
		}
	}
	t.app.Ask(p, "")
}

// reach ticks the mildest ways for a goal. The rules that the user had ticked stay listed.
func (t *Tab) reach(goal int64) {
	before := t.ways
	t.host.SetGoal(goal)
	t.propose(nil, func() {
		ways := slices.Clone(t.ways)
		for _, way := range picked(before) {
			way.Picked = false
			if !slices.ContainsFunc(ways, sameSubjectAs(way)) {
				ways = append(ways, way)
			}
		}
		t.try(ways, func() {})
	})
}
