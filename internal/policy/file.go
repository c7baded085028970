package policy

import (
	"cmp"
	"errors"
	"io/fs"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

const (
	kind     = "Policy"
	maxBytes = 4 * input.MiB
)

// File is what a policy file sets. A nil setting is one that it leaves out.
type File struct {
	KeepTagRevisions *int
	KeepYoungerThan  *model.Duration
	SkipKinds        []string
	Rules            []model.TagRule
	Pins             []model.Pin
}

// document is a policy as it is written. Its types refuse bad values.
type document struct {
	files.Header     `yaml:",inline"`
	KeepTagRevisions *count              `yaml:"keepTagRevisions"`
	KeepYoungerThan  *span               `yaml:"keepYoungerThan"`
	SkipKinds        names[resourceName] `yaml:"skipKinds"`
	Rules            []ruleEntry         `yaml:"rules"`
	Pins             []pinEntry          `yaml:"pins"`
}

type ruleEntry struct {
	Streams             patterns[streamPattern] `yaml:"streams"`
	Tags                patterns[tagPattern]    `yaml:"tags"`
	KeepTags            *count                  `yaml:"keepTags"`
	KeepTagsYoungerThan *span                   `yaml:"keepTagsYoungerThan"`
	KeepTagRevisions    *count                  `yaml:"keepTagRevisions"`
}

type pinEntry struct {
	Ref    pinRef `json:"ref" yaml:"ref"`
	Reason string `json:"reason,omitzero" yaml:"reason,omitempty"`
	Until  date   `json:"until,omitzero" yaml:"until,omitempty"`
}

func (p pinEntry) pin() model.Pin {
	return model.Pin{Ref: string(p.Ref), Reason: p.Reason, Until: p.Until.day}
}

// Read reads a policy file.
func Read(path string) (File, error) {
	file, err := input.Read(path, maxBytes)
	if err != nil {
		return File{}, err
	}
	policy, _, err := parse(file)
	return policy, err
}

// ReadPins reads a cluster's pins file: a policy that can only keep. A file that
// is absent or empty has no pins.
func ReadPins(path string) ([]model.Pin, error) {
	file, err := input.Read(path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	policy, doc, err := parse(file)
	if errors.Is(err, input.ErrEmpty) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for key := range input.Pairs(doc.Node()) {
		if key.Value != "apiVersion" && key.Value != "kind" && key.Value != "pins" {
			return nil, fault.RulesAmongPins.About("", input.Errorf(file.Name, key.Line, "%s: this file may hold only pins", key.Value))
		}
	}
	return policy.Pins, nil
}

func parse(file *input.File) (File, input.Document, error) {
	var written document
	doc, err := file.Document(input.Options{})
	if err == nil {
		err = cmp.Or(files.CheckHeader(doc, kind), doc.Decode(&written, "skipKinds", "rules", "pins", "reason"))
	}
	if err != nil {
		return File{}, doc, err
	}
	policy := File{KeepTagRevisions: (*int)(written.KeepTagRevisions), KeepYoungerThan: (*model.Duration)(written.KeepYoungerThan)}
	for _, skipped := range written.SkipKinds {
		policy.SkipKinds = append(policy.SkipKinds, string(skipped))
	}
	for _, rule := range written.Rules {
		policy.Rules = append(policy.Rules, model.TagRule{
			Streams: rule.Streams.globs(), Tags: rule.Tags.globs(), KeepTags: (*int)(rule.KeepTags),
			KeepTagsYoungerThan: (*model.Duration)(rule.KeepTagsYoungerThan), KeepTagRevisions: (*int)(rule.KeepTagRevisions),
		})
	}
	for i, pin := range written.Pins {
		if pin.Ref == "" {
			return File{}, doc, input.Errorf(file.Name, input.Get(doc.Node(), "pins").Content[i].Line, `pins[%d]: the entry has no "ref"`, i)
		}
		policy.Pins = append(policy.Pins, pin.pin())
	}
	return policy, doc, nil
}
