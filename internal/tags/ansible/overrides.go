package ansible

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
)

// overrides loads every layer that ranks above a role's defaults.
func (l *loader) overrides() (layers scope, err error) {
	sources := slices.Clone(l.Sources.Vars)
	for _, name := range l.Overrides {
		sources = append(sources, &Source{Path: name})
	}
	layers = make(scope, len(sources)+len(l.Extra))
	for i, source := range sources {
		if layers[i], err = l.varsLayer(source); err != nil {
			return nil, err
		}
	}
	for i, arg := range l.Extra {
		if layers[len(sources)+i], err = l.extraLayer(arg); err != nil {
			return nil, err
		}
	}
	return layers, nil
}

func (l *loader) varsLayer(source *Source) (layer, error) {
	if len(source.context) > 0 {
		return l.renderedLayer(source)
	}
	files, err := l.files(source, varsSelection())
	if err != nil {
		return nil, err
	}
	loaded, err := l.layerFrom(files)
	if err == nil && len(loaded) == 0 {
		l.warn(source.Path + " sets no variable")
	}
	return loaded, err
}

// renderedLayer renders a template once, with a context whose own texts are not templates, and loads the result.
func (l *loader) renderedLayer(source *Source) (layer, error) {
	t, err := l.open(source)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	template, err := tree.ReadFile(t, source.Path)
	if err != nil {
		return nil, err
	}
	values, paths := make(scope, len(source.context)), make([]string, len(source.context))
	for i, context := range source.context {
		paths[i] = context.Path
		if values[i], err = l.context(context, t); err != nil {
			return nil, err
		}
	}
	r := newResolver(values)
	r.literal = true
	text, err := r.Render(string(template.Text))
	if err != nil {
		return nil, fmt.Errorf("cannot render %s with %s: %w", template.Name, strings.Join(paths, " and "), err)
	}
	rendered := layer{}
	return rendered, rendered.load(&input.File{Name: template.Name + " as rendered", Text: []byte(text)}, &origin{template.Name, r.retyped})
}

// context reads a bare path from the template's own tree if it is there, and else from beside the sources file.
func (l *loader) context(source *Source, beside tree.Tree) (layer, error) {
	var f *input.File
	err := fs.ErrNotExist
	if source.Name == "" {
		f, err = tree.ReadFile(beside, source.Path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		f, err = l.file(source)
	}
	if err != nil {
		return nil, err
	}
	return l.layerFrom([]*input.File{f})
}
