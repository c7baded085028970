package freemore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

const (
	streamsField = iota
	tagsField
	countField
	ageField
)

// form edits the rule of the tab's way at index, or a new one after the last.
type form struct {
	tab   *Tab
	index int
	// review has the other ticked ways, among whose rules this one has a position.
	review   *prune.Review
	position int

	fields []field
	focus  int

	rule    model.TagRule
	problem error
	gain    screen.Later[string, suggest.Gain]
	detail  screen.Later[string, ruleDetail]
	// warned is set once enter has warned of the rule as it stands.
	warned bool
}

func (t *Tab) openForm(index int, guess func(*prune.Review) model.TagRule) {
	base, others := t.base, slices.Delete(slices.Clone(t.ways), index, min(index+1, len(t.ways)))
	f := &form{tab: t, index: index, review: base, position: suggest.FileRules(base.Policy()) + len(suggest.PickedRules(others[:index]))}
	t.app.Await(func() screen.Update {
		if len(picked(others)) > 0 {
			f.review = base.WithPolicy(suggest.Apply(base.Policy(), others))
		}
		f.fill(guess(base))
		return func() {
			t.app.Push(f)
			f.preview()
		}
	})
}

func (f *form) fill(rule model.TagRule) {
	var count, age string
	if rule.KeepTags != nil {
		count = strconv.Itoa(*rule.KeepTags)
	}
	if rule.KeepTagsYoungerThan != nil {
		age = rule.KeepTagsYoungerThan.String()
	}
	streams := strings.Join(seq.MapSlice(rule.Streams, func(pattern model.Glob) string { return string(pattern) }), ", ")
	f.fields = []field{
		streamsField: newField("Streams", "Patterns for namespace/stream, between commas. * is every stream.", cmp.Or(streams, "*")),
		tagsField: newField("Tags", "Patterns between commas: * is any text, # a digit, <n> a number, <hex7> a hash of 7, <yyyymmdd> a date.",
			strings.Join(suggest.Templates(rule.Tags), ", ")),
		countField: newField("Keep newest", "How many of the matching tags stay in each stream.", count),
		ageField:   newField("or newer than", "Matching tags under this age stay too, as in 30d or 2w.", age),
	}
	f.focus = countField
	if len(rule.Tags) == 0 {
		f.focus = tagsField
	}
}

// Type implements screen.Typist.
func (f *form) Type(key tea.KeyMsg) bool {
	switch key.Type {
	case tea.KeyEnter, tea.KeyEsc, tea.KeyTab, tea.KeyShiftTab, tea.KeyUp, tea.KeyDown:
		return false
	default:
	}
	input := &f.fields[f.focus].input
	key.Runes = []rune(text.Safe(string(key.Runes)))
	*input, _ = input.Update(key)
	f.preview()
	return true
}

func (f *form) preview() {
	f.warned = false
	if f.rule, f.problem = f.parse(); f.problem != nil {
		return
	}
	review, position, rule := f.review, f.position, f.rule
	f.gain.Want(f.tab.app.Background, keyOf(rule), func() suggest.Gain { return suggest.Preview(review, position, rule) })
	wantDetail(f.tab.app, &f.detail, review, position, rule)
}

func (f *form) parse() (rule model.TagRule, err error) {
	rule.Streams = seq.MapSlice(f.fields[streamsField].words(), func(word string) model.Glob { return model.Glob(word) })
	rule.Tags = suggest.Patterns(f.fields[tagsField].words()...)
	if typed := f.fields[countField].text(); typed != "" {
		count, err := strconv.Atoi(typed)
		rule.KeepTags = &count
		if err != nil || count < 0 {
			return rule, fmt.Errorf("%q is not a count: write 0 or more", typed)
		}
	}
	if typed := f.fields[ageField].text(); typed != "" {
		age, err := model.ParseDuration(typed)
		rule.KeepTagsYoungerThan = &age
		if err != nil || age < 0 {
			return rule, fmt.Errorf("%q is not an age: write it like 12h, 30d or 2w", typed)
		}
	}
	switch {
	case len(rule.Streams) == 0:
		return rule, errors.New("name the streams, or write * for all")
	case len(rule.Tags) == 0:
		return rule, errors.New("name the tags that may be removed")
	case !rule.RemovesTags():
		return rule, errors.New("say how many tags stay, or up to what age")
	}
	return rule, f.tab.backend.CheckRule(rule)
}

// accept asks twice for a rule that matches releases or tags such as latest.
func (f *form) accept() {
	app, rule := f.tab.app, f.rule
	if f.problem != nil {
		return
	}
	app.Await(func() screen.Update {
		warning := handNamedWarning(suggest.ReachOf(f.review, f.review.Policy().Rules[:f.position], rule))
		return func() {
			if warning != "" && !f.warned {
				f.warned = true
				app.Warn("%s Press enter again to try it all the same.", warning)
				return
			}
			app.Pop()
			f.tab.set(f.index, suggest.Way{Rule: &rule, Picked: true}, "The rule is not saved: ctrl-s saves it, and Free more (3) can take it out.")
		}
	})
}
