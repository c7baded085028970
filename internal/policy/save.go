package policy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/model"
)

// newRule is a rule as Save writes it.
type newRule struct {
	Streams             []model.Glob    `json:"streams,omitempty" yaml:"streams,omitempty,flow"`
	Tags                []model.Glob    `json:"tags,omitempty" yaml:"tags,omitempty"`
	KeepTags            *int            `json:"keepTags,omitzero" yaml:"keepTags,omitempty"`
	KeepTagsYoungerThan *model.Duration `json:"keepTagsYoungerThan,omitzero" yaml:"keepTagsYoungerThan,omitempty"`
	KeepTagRevisions    *int            `json:"keepTagRevisions,omitzero" yaml:"keepTagRevisions,omitempty"`
}

// comment gives long patterns in their short form.
func (r newRule) comment() string {
	if short := suggest.Templates(r.Tags); len(short) > 0 && short[0] != string(r.Tags[0]) {
		return "# Tags like " + strings.Join(short, ", ")
	}
	return ""
}

// CheckRule refuses a rule whose patterns a policy file may not hold.
func CheckRule(rule model.TagRule) (err error) {
	for _, pattern := range rule.Streams {
		err = errors.Join(err, new(streamPattern).UnmarshalText([]byte(pattern)))
	}
	for _, pattern := range rule.Tags {
		err = errors.Join(err, new(tagPattern).UnmarshalText([]byte(pattern)))
	}
	return err
}

// Save adds rules to the policy file at path, after its own, along with the settings
// of inForce that it lacks. A new file starts as a copy of the named one, whose pins
// and shields the rules were tried under. From then on, path is the named policy.
func (l *Layers) Save(path string, inForce model.Policy, rules []model.TagRule) error {
	if l.signed != nil {
		return errors.New("a saved plan takes no new rules: review the cluster again")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	named := l.sources()[0]
	c := change{byHand: "add the rules", apply: func(file *File, t tree) error {
		return errors.Join(l.saveSettings(file, t, inForce), addRules(file, t, rules))
	}}
	if IsFile(named.name) && !sameSource(named.name, path) {
		if folders.Exists(path) || input.NotAFile(named.name) {
			return fmt.Errorf("the rules were tried under %s, which %s may not match: save them to the first, or to a new copy of it", named.name, path)
		}
		if c.start, err = os.ReadFile(named.name); err != nil {
			return err
		}
	}
	if err := editFile(path, c); err != nil {
		return err
	}
	l.current.Store(&[]source{{name: path, opened: named.opened}})
	return nil
}

func addRules(file *File, t tree, rules []model.TagRule) error {
	for _, rule := range rules {
		rule.Streams, rule.Tags, rule.Source = slices.Clone(rule.Streams), slices.Clone(rule.Tags), ""
		file.Rules = append(file.Rules, rule)
		if err := t.add("rules", newRule{rule.Streams, rule.Tags, rule.KeepTags, rule.KeepTagsYoungerThan, rule.KeepTagRevisions}); err != nil {
			return err
		}
	}
	return nil
}

func (l *Layers) saveSettings(file *File, t tree, inForce model.Policy) (err error) {
	revisions, age := l.flags.settings(valueOr(inForce.Basis, model.PolicyBasis{}), *file)
	if revisions.mustSave(inForce.KeepTagRevisions, l.Name() == Cluster) {
		file.KeepTagRevisions, err = &inForce.KeepTagRevisions, t.set("keepTagRevisions", count(inForce.KeepTagRevisions))
	}
	if err == nil && age.mustSave(inForce.KeepYoungerThan, l.Name() == Cluster) {
		file.KeepYoungerThan, err = &inForce.KeepYoungerThan, t.set("keepYoungerThan", ageText(inForce.KeepYoungerThan.String()))
	}
	return err
}
