package format

import (
	"errors"
	"io/fs"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// PolicyFile is what a policy file sets. A nil setting is one that it leaves out.
type PolicyFile struct {
	KeepTagRevisions *int
	KeepYoungerThan  *model.Duration
	SkipKinds        []string
	Rules            []model.TagRule
	Pins             []model.Pin
}

// policyDocument is a policy as it is written. Its types refuse bad values.
type policyDocument struct {
	header
	KeepTagRevisions *count         `json:"keepTagRevisions"`
	KeepYoungerThan  *span          `json:"keepYoungerThan"`
	SkipKinds        []resourceName `json:"skipKinds"`
	Rules            []ruleEntry    `json:"rules"`
	Pins             []pinEntry     `json:"pins"`
}

type ruleEntry struct {
	Streams             patterns[streamPattern] `json:"streams"`
	Tags                patterns[tagPattern]    `json:"tags"`
	KeepTags            *count                  `json:"keepTags"`
	KeepTagsYoungerThan *span                   `json:"keepTagsYoungerThan"`
	KeepTagRevisions    *count                  `json:"keepTagRevisions"`
}

type pinEntry struct {
	Ref    pinRef `json:"ref"`
	Reason string `json:"reason,omitzero"`
	Until  date   `json:"until,omitzero"`
}

// Check implements input.Checker.
func (p pinEntry) Check() error {
	if p.Ref == "" {
		return missingKey("ref")
	}
	return nil
}

// ReadPolicy reads a policy file.
func ReadPolicy(path string) (PolicyFile, error) {
	file, err := input.Read(path, maxPolicyBytes)
	if err != nil {
		return PolicyFile{}, err
	}
	policy, _, err := parsePolicy(file)
	return policy, err
}

// ReadPins reads a cluster's pins file: a policy that can only keep. A file that
// is absent or empty has no pins.
func ReadPins(path string) ([]model.Pin, error) {
	file, err := input.Read(path, maxPolicyBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	policy, doc, err := parsePolicy(file)
	if errors.Is(err, input.ErrEmpty) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	for key := range input.Pairs(doc.Node()) {
		if key.Value != "apiVersion" && key.Value != "kind" && key.Value != "pins" {
			return nil, input.Errorf(file.Name, key.Line, "%s: this file may hold only pins; move the key to a file for --policy", key.Value)
		}
	}
	return policy.Pins, nil
}

func parsePolicy(file *input.File) (PolicyFile, input.Document, error) {
	var written policyDocument
	doc, err := file.Document(input.Options{})
	if err == nil {
		err = decodeAs(doc, kindPolicy, &written)
	}
	if err != nil {
		return PolicyFile{}, doc, err
	}
	policy := PolicyFile{KeepTagRevisions: (*int)(written.KeepTagRevisions), KeepYoungerThan: (*model.Duration)(written.KeepYoungerThan)}
	for _, kind := range written.SkipKinds {
		policy.SkipKinds = append(policy.SkipKinds, string(kind))
	}
	for _, rule := range written.Rules {
		policy.Rules = append(policy.Rules, model.TagRule{
			Streams: rule.Streams.globs(), Tags: rule.Tags.globs(), KeepTags: (*int)(rule.KeepTags),
			KeepTagsYoungerThan: (*model.Duration)(rule.KeepTagsYoungerThan), KeepTagRevisions: (*int)(rule.KeepTagRevisions),
		})
	}
	for _, pin := range written.Pins {
		policy.Pins = append(policy.Pins, model.Pin{Ref: string(pin.Ref), Reason: pin.Reason, Until: pin.Until.day})
	}
	return policy, doc, nil
}
