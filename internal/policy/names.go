package policy

import (
	"cmp"
	"fmt"
	"regexp"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// A pattern that can match nothing is refused, since the rule or the pin that
// has it would keep nothing, and nobody would notice.
var (
	streamPatternForm = regexp.MustCompile(`^[a-z0-9*?\[\]^\\-]+(/[a-z0-9._*?\[\]^\\-]+)?$`)
	tagPatternForm    = regexp.MustCompile(`^([\w.*?\\-]|\[[\w.^\\-]+\])+$`)
	resourceForm      = regexp.MustCompile(`^[A-Za-z0-9*][A-Za-z0-9.-]*$`)
)

// checked is text that can tell whether it is valid.
type checked interface {
	~string
	check() error
}

func decodeName[Name checked](node *yaml.Node, target *Name) error {
	return input.DecodeText(node, func(text string) error {
		*target = Name(text)
		return (*target).check()
	})
}

// names is a list of names, for which one name may stand.
type names[Name checked] []Name

func (n *names[Name]) UnmarshalYAML(node *yaml.Node) error {
	items := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		items = node.Content
	}
	*n = make([]Name, len(items))
	for i, item := range items {
		if err := decodeName(item, &(*n)[i]); err != nil {
			return err
		}
	}
	return nil
}

// patterns is a list that matches everything when it is left out.
type patterns[Pattern checked] names[Pattern]

func (p *patterns[Pattern]) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.SequenceNode && len(node.Content) == 0 {
		return fmt.Errorf("line %d: the list is empty: name a pattern, or remove the key to match everything", node.Line)
	}
	return node.Decode((*names[Pattern])(p))
}

func (p patterns[Pattern]) globs() []model.Glob {
	return seq.MapSlice(p, func(pattern Pattern) model.Glob { return model.Glob(pattern) })
}

type streamPattern string

func (p streamPattern) check() error {
	return checkPattern(string(p), streamPatternForm, "stream: write namespace/stream or namespace, in lower case")
}

type tagPattern string

func (p tagPattern) check() error {
	return checkPattern(string(p), tagPatternForm, "tag: write one tag's name")
}

func checkPattern(pattern string, form *regexp.Regexp, advice string) error {
	err := new(model.Glob).UnmarshalText([]byte(pattern))
	if err == nil && !form.MatchString(pattern) {
		return fmt.Errorf("%q can match no %s, with *, ? and [a-z] as wildcards", pattern, advice)
	}
	return err
}

// resourceName is a kind as --skip-kind takes it.
type resourceName string

func (r resourceName) check() error {
	if !resourceForm.MatchString(string(r)) {
		return fmt.Errorf("%q is not a kind: write resource.group, as in tasks.tekton.dev", r)
	}
	return nil
}

type pinRef string

func (r *pinRef) UnmarshalYAML(node *yaml.Node) error { return decodeName(node, r) }

func (r pinRef) check() error {
	target, err := model.Pin{Ref: string(r)}.Target()
	return cmp.Or(err, tagPattern(cmp.Or(target.Tag, "*")).check())
}
