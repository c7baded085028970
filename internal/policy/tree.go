package policy

import (
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"
)

// tree is a policy's text in a form that keeps its comments through an edit.
// Every key is one of the top level.
type tree interface {
	// add appends to a list, which it makes if need be.
	add(key string, item listItem) error
	remove(key string, index int) error
	set(key string, value settingValue) error
	text() ([]byte, error)
}

// listItem is a pinEntry or a newRule.
type listItem interface {
	// comment goes above the item, where the format has a place for it.
	comment() string
}

// settingValue is a count or an age.
type settingValue interface{ isSetting() }

func (pinEntry) comment() string { return "" }
func (count) isSetting()         {}
func (ageText) isSetting()       {}

// ageText is an age as it is written.
type ageText string

func parseTree(text []byte, isJSON bool) (tree, error) {
	if isJSON {
		value, err := hujson.Parse(text)
		return &jsonTree{value}, err
	}
	t := &yamlTree{comments: countComments(text)}
	return t, yaml.Unmarshal(text, &t.document)
}
