package ansible

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/tags/ansible/jinja"
	"github.com/prune-review/prune-review/model"
)

const (
	unsafeTag = "!unsafe"
	// maxDepth limits how many variables and elements are being resolved inside one another.
	maxDepth = 100
)

// resolver resolves one request, and remembers what it read on the way.
type resolver struct {
	jinja.Evaluator
	scope scope
	// literal turns templating off, for the context of a template.
	literal bool

	reads  []*read
	byName map[string]*read
	// open holds what is being resolved, the outermost first.
	open      []frame
	undefined []string
	retyped   []retyping
}

// read is one variable that was read.
type read struct {
	definition
	shadows []definition
	depth   int
	value   *jinja.Lazy
	result  jinja.Value
}

// frame is a variable's value, or one element of it.
type frame struct {
	owner *read
	node  *yaml.Node
}

func newResolver(s scope) *resolver {
	r := &resolver{scope: s, byName: map[string]*read{}}
	r.Lookup = r.lookup
	return r
}

// text gives what "{{ name }}" would print.
func (r *resolver) text(name string) (string, error) {
	v, err := r.lookup(name)
	if err != nil || v == (jinja.Null{}) {
		return "", err
	}
	return r.Text(v)
}

func (r *resolver) lookup(name string) (v jinja.Value, err error) {
	rd := r.byName[name]
	if rd == nil {
		definitions := r.scope.find(name)
		if len(definitions) == 0 {
			return nil, r.missing(name)
		}
		rd = &read{definition: definitions[0], shadows: definitions[1:]}
		if len(r.open) > 0 {
			rd.depth = r.open[len(r.open)-1].owner.depth + 1
		}
		rd.value = r.deferred(frame{rd, rd.node}, r.literal)
		r.reads, r.byName[name] = append(r.reads, rd), rd
	}
	rd.result, err = rd.value.Get()
	return rd.result, err
}

func (r *resolver) missing(name string) error {
	// Were these merely undefined, a `default` after one would turn into a guess.
	if !r.literal && isSetByPlay(name) {
		return jinja.Errorf(jinja.Unsupported, "%s is known only during a play: give it with -e", name)
	}
	r.undefined = append(r.undefined, name)
	return jinja.Errorf(jinja.Undefined, "%s is undefined", name)
}

func isSetByPlay(name string) bool {
	return strings.HasPrefix(name, "ansible_") || slices.Contains([]string{
		"group_names", "groups", "hostvars", "inventory_dir", "inventory_file", "inventory_hostname",
		"inventory_hostname_short", "omit", "play_hosts", "playbook_dir", "role_name", "role_names", "role_path", "vars",
	}, name)
}

func (r *resolver) deferred(f frame, literal bool) *jinja.Lazy {
	return jinja.Defer(func() (jinja.Value, error) {
		if start := slices.Index(r.open, f); start >= 0 {
			return nil, loopError(append(slices.Clone(r.open[start:]), f))
		}
		if len(r.open) >= maxDepth {
			return nil, jinja.Errorf(jinja.Limit, "variables nest deeper than the limit of %d", maxDepth)
		}
		r.open = append(r.open, f)
		v, err := r.evaluate(f, literal)
		r.open = r.open[:len(r.open)-1]
		if cause, ok := errors.AsType[*jinja.Error](err); ok && cause.Where == "" {
			cause.Where = fmt.Sprintf("%s (%s)", f.owner.name, f.owner.file.at(f.node.Line))
		}
		return v, err
	})
}

func loopError(frames []frame) error {
	names := seq.MapSlice(frames, func(f frame) string { return f.owner.name })
	return jinja.Errorf(jinja.Loop, "the variables form a loop: %s", strings.Join(names, " -> "))
}

func (r *resolver) evaluate(f frame, literal bool) (jinja.Value, error) {
	node := f.node
	literal = literal || node.Tag == unsafeTag
	if err := r.Spend(len(node.Value) + 16*len(node.Content)); err != nil {
		return nil, err
	}
	if node.Kind == yaml.MappingNode {
		return r.dict(f.owner, node, literal)
	}
	if node.Kind == yaml.SequenceNode {
		list := &jinja.List{}
		for _, item := range node.Content {
			list.Items = append(list.Items, r.deferred(frame{f.owner, item}, literal))
		}
		return list, nil
	}
	v, err := scalarValue(node)
	if text, ok := v.(jinja.Text); ok && !literal && jinja.IsTemplate(string(text)) {
		return r.Evaluate(string(text))
	}
	if err == nil {
		r.noteRetyping(f.owner, node, v)
	}
	return v, err
}

func (r *resolver) dict(owner *read, node *yaml.Node, literal bool) (jinja.Value, error) {
	dict := &jinja.Dict{}
	for name, value := range input.Pairs(node) {
		key, err := scalarValue(name)
		if err != nil {
			return nil, err
		}
		dict.Set(key, r.deferred(frame{owner, value}, literal))
	}
	return dict, nil
}

func (r *resolver) chain() []model.Hop {
	return seq.MapSlice(r.reads, func(rd *read) model.Hop {
		return model.Hop{
			Variable: rd.name, Source: rd.source(), Depth: rd.depth, Shadows: seq.MapSlice(rd.shadows, definition.source),
			Raw: written(rd.node), Value: abridge(jinja.Peek(rd.result)),
		}
	})
}
