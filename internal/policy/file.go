package policy

import (
	"cmp"
	"errors"
	"io/fs"
	"strconv"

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
	Trash            model.Duration
	SkipKinds        []string
	Rules            []model.TagRule
	Pins             []model.Pin
	IgnoreTeamPins   bool
	// RevisionsSource and AgeSource are as in model.Policy.
	RevisionsSource, AgeSource string
}

// document is a policy as it is written. Its types refuse bad values.
type document struct {
	files.Header
	KeepTagRevisions *count              `json:"keepTagRevisions"`
	KeepYoungerThan  *span               `json:"keepYoungerThan"`
	Trash            *span               `json:"trash"`
	SkipKinds        names[resourceName] `json:"skipKinds"`
	Rules            []ruleEntry         `json:"rules"`
	Pins             []pinEntry          `json:"pins"`
	TeamPins         *bool               `json:"teamPins"`
}

type ruleEntry struct {
	Streams             patterns[streamPattern] `json:"streams"`
	Tags                patterns[tagPattern]    `json:"tags"`
	KeepTags            *count                  `json:"keepTags"`
	KeepTagsYoungerThan *span                   `json:"keepTagsYoungerThan"`
	KeepTagRevisions    *count                  `json:"keepTagRevisions"`
}

type pinEntry struct {
	Ref    pinRef `json:"ref" yaml:"ref"`
	Reason string `json:"reason,omitzero" yaml:"reason,omitempty"`
	Owner  string `json:"owner,omitzero" yaml:"owner,omitempty"`
	Until  date   `json:"until,omitzero" yaml:"until,omitempty"`
}

func (p pinEntry) pin() model.Pin {
	return model.Pin{Ref: string(p.Ref), Reason: p.Reason, Owner: p.Owner, Until: p.Until.day}
}

// ReadFor reads a policy file. Each setting, rule and pin has its line as its source.
// Only with anyRegistry may it name repositories of any depth.
func ReadFor(path string, anyRegistry bool) (File, error) {
	policy, _, err := read(path)
	return policy, cmp.Or(err, policy.checkDepth(anyRegistry))
}

// ReadPinsFor reads a cluster's or a registry's pins file: a policy that can only keep.
// A file that is absent or empty has no pins.
func ReadPinsFor(path string, anyRegistry bool) ([]model.Pin, error) {
	policy, doc, err := read(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, input.ErrEmpty) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for key := range input.Pairs(doc.Node()) {
		if key.Value != "apiVersion" && key.Value != "kind" && key.Value != "pins" {
			return nil, fault.RulesAmongPins.About("", input.Errorf(doc.File, key.Line, "%s: this file may hold only pins", key.Value))
		}
	}
	return policy.Pins, policy.checkDepth(anyRegistry)
}

func read(path string) (File, input.Document, error) {
	file, err := input.Read(path, maxBytes)
	if err != nil {
		return File{}, input.Document{}, err
	}
	policy, doc, err := parse(file)
	if err == nil {
		policy.cite(doc)
	}
	return policy, doc, err
}

func parse(file *input.File) (File, input.Document, error) {
	var written document
	doc, err := files.Decode(file, kind, &written, "skipKinds", "rules", "pins", "reason", "owner")
	if err != nil {
		return File{}, doc, err
	}
	policy := File{KeepTagRevisions: (*int)(written.KeepTagRevisions), KeepYoungerThan: (*model.Duration)(written.KeepYoungerThan)}
	policy.Trash = valueOr((*model.Duration)(written.Trash), 0)
	policy.IgnoreTeamPins = !valueOr(written.TeamPins, true)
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
			return File{}, doc, doc.ErrorAt(errors.New(`the entry has no "ref"`), "pins", strconv.Itoa(i))
		}
		policy.Pins = append(policy.Pins, pin.pin())
	}
	return policy, doc, nil
}
