package policy

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// The sources that are no line of a file.
const (
	fromPruner    = "the ImagePruner"
	fromSavedPlan = "the saved plan"
)

func (f *File) cite(doc input.Document) {
	at := func(line int) string { return fmt.Sprintf("%s:%d", filepath.Base(doc.File), line) }
	for key, value := range input.Pairs(doc.Node()) {
		switch key.Value {
		case "keepTagRevisions":
			f.RevisionsSource = at(key.Line)
		case "keepYoungerThan":
			f.AgeSource = at(key.Line)
		case "rules":
			for i := range f.Rules {
				f.Rules[i].Source = at(value.Content[i].Line)
			}
		case "pins":
			for i := range f.Pins {
				f.Pins[i].Source = at(value.Content[i].Line)
			}
		}
	}
}

// cited says where each top-level setting in force comes from.
func (f Flags) cited(policy model.Policy, file File) model.Policy {
	revisions, age := f.settings(model.PolicyBasis{}, file)
	policy.RevisionsSource = revisions.source(policy.KeepTagRevisions, file.RevisionsSource)
	policy.AgeSource = age.source(policy.KeepYoungerThan, file.AgeSource)
	return policy
}

// citedToPlan is cited for a saved plan, which does not record its lines.
func (f Flags) citedToPlan(policy model.Policy) model.Policy {
	policy = withSource(policy, fromSavedPlan)
	if f.KeepTagRevisions != nil {
		policy.RevisionsSource = ""
	}
	if f.KeepYoungerThan != nil {
		policy.AgeSource = ""
	}
	return policy
}

func withSource(policy model.Policy, source string) model.Policy {
	policy.RevisionsSource, policy.AgeSource, policy.Rules = source, source, slices.Clone(policy.Rules)
	for i := range policy.Rules {
		policy.Rules[i].Source = source
	}
	return policy
}
