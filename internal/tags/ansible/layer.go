package ansible

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
)

// origin is a file of variables, or a flag.
type origin struct {
	name string
	// retyped is what YAML changed in the context that the file was rendered from.
	retyped []retyping
}

// at returns "file:line". A flag has no line.
func (o *origin) at(line int) string {
	if line == 0 {
		return o.name
	}
	return fmt.Sprintf("%s:%d", o.name, line)
}

// definition is one place that sets a variable.
type definition struct {
	name string
	node *yaml.Node
	file *origin
	line int
}

func (d definition) source() string { return d.file.at(d.line) }

// layer is one rank of variables. Of a name's definitions the last wins.
type layer map[string][]definition

func (l layer) names() []string { return slices.Sorted(maps.Keys(l)) }

func (l layer) add(d definition) { l[d.name] = append(l[d.name], d) }

// load adds a file's variables. Like Ansible, it takes an empty file, and the last of a repeated name.
func (l layer) load(f *input.File, from *origin) error {
	loaded := false
	for doc, err := range f.Documents(input.Options{AllowDuplicateKeys: true}) {
		if err != nil {
			return err
		}
		root := doc.Node()
		switch {
		case loaded:
			return doc.Errorf("a second document starts here, and Ansible reads only files that hold one")
		case root.Kind != yaml.MappingNode:
			return doc.Errorf("expected variables, as in `name: value`")
		}
		for key, value := range input.Pairs(root) {
			l.add(definition{key.Value, value, from, key.Line})
		}
		loaded = true
	}
	return nil
}

// scope is what one role sees, the lowest rank first.
type scope []layer

// find returns a name's definitions, the winner first.
func (s scope) find(name string) (found []definition) {
	for _, l := range s {
		found = append(found, l[name]...)
	}
	slices.Reverse(found)
	return found
}

func (s scope) layerOf(name string) layer {
	for _, l := range slices.Backward(s) {
		if len(l[name]) > 0 {
			return l
		}
	}
	return nil
}

// layerFrom loads files in order.
func (l *loader) layerFrom(files []*input.File) (layer, error) {
	loaded := layer{}
	for _, f := range files {
		if bytes.HasPrefix(f.Text, []byte("$ANSIBLE_VAULT;")) {
			l.warn(f.Name + " is encrypted and was not read: if it sets an image's variable, give that with -e")
		} else if err := loaded.load(f, &origin{name: f.Name}); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

// isVarsName reports whether Ansible reads an entry of that name in a folder of variables.
func isVarsName(name string) bool {
	return !strings.HasPrefix(name, ".") && !strings.HasSuffix(name, "~") &&
		slices.Contains([]string{"", ".yml", ".yaml", ".json"}, path.Ext(name))
}

func varsSelection() tree.Selection {
	return tree.Selection{File: isVarsName, Folder: func(name string) bool { return isVarsName(name) && path.Ext(name) == "" }}
}
