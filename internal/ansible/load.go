// Package ansible works out which images Ansible's layered variables request,
// from folders or from git, and through which variables each came to be.
// It evaluates only what an image needs, and runs nothing that a template asks for.
package ansible

import (
	"context"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// DefaultSuffix ends the names of kolla-ansible's whole image references.
const DefaultSuffix = "_image_full"

// Options says what to resolve.
type Options struct {
	Sources Sources
	// Overrides are further files or folders of variables, and Extra the arguments of -e. They rank highest, in order.
	Overrides, Extra []string
	// Suffix selects the variables that are requests.
	Suffix       string
	StrictLayers bool
	// Predicted ignores what images record.
	Predicted bool
	Images    Images
}

// Images reads built images. Both methods fail with model.ErrNotFound only if there is no such image.
type Images interface {
	Labels(ctx context.Context, image string) (map[string]string, error)
	File(ctx context.Context, image, path string) ([]byte, error)
}

// Result is what the sources request, and what they say was pushed.
type Result struct {
	Requests []model.Request
	Pushed   *input.File
	Sources  model.ReportSources
	Warnings []string
}

type loader struct {
	Options
	ctx          context.Context
	result       Result
	warned       map[string]bool
	repositories map[string]*repository
	labels       map[string]map[string]string
}

// Load reads the sources and resolves every request. A variable that cannot be
// resolved gives an unresolvable request; a source that cannot be read, an error.
func Load(ctx context.Context, options Options) (Result, error) {
	l := &loader{
		Options: options, ctx: ctx, warned: map[string]bool{},
		repositories: map[string]*repository{}, labels: map[string]map[string]string{},
	}
	defer l.closeRepositories()
	roles, err := l.roles(l.Sources.Roles)
	if err != nil {
		return Result{}, fmt.Errorf("cannot read the roles: %w", err)
	}
	overrides, err := l.overrides()
	if err != nil {
		return Result{}, fmt.Errorf("cannot read the variables: %w", err)
	}
	if l.Sources.Pushed != nil {
		if l.result.Pushed, err = l.file(l.Sources.Pushed); err != nil {
			return Result{}, fmt.Errorf("cannot read what was pushed: %w", err)
		}
	}
	for _, ro := range roles {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		l.result.Requests = append(l.result.Requests, l.requests(ro, overrides)...)
	}
	if len(l.result.Requests) == 0 {
		return Result{}, fmt.Errorf("found no request: no variable in %s/*/defaults/main.yml ends in %s; name the folder that holds the roles, or give another --suffix",
			l.Sources.Roles.Path, l.Suffix)
	}
	return l.result, nil
}

func (l *loader) warn(warnings ...string) {
	for _, warning := range warnings {
		if !l.warned[warning] {
			l.warned[warning] = true
			l.result.Warnings = append(l.result.Warnings, warning)
		}
	}
}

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
	if source.context != nil {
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
	defer t.close()
	template, err := openFile(t, source.Path)
	if err != nil {
		return nil, err
	}
	values, err := l.context(source.context, t)
	if err != nil {
		return nil, err
	}
	r := newResolver(scope{values})
	r.literal = true
	text, err := r.Render(string(template.Text))
	if err != nil {
		return nil, fmt.Errorf("cannot render %s with %s: %w", template.Name, source.context.Path, err)
	}
	rendered := layer{}
	return rendered, rendered.load(&input.File{Name: template.Name + " as rendered", Text: []byte(text)}, &origin{template.Name, r.retyped})
}

// context reads a bare path from the template's own tree if it is there, and else from beside the sources file.
func (l *loader) context(source *Source, beside tree) (layer, error) {
	if source.Name == "" {
		if f, err := openFile(beside, source.Path); err == nil {
			return l.layerFrom([]*input.File{f})
		} else if !isAbsent(err) {
			return nil, err
		}
	}
	f, err := l.file(source)
	if err != nil {
		return nil, err
	}
	return l.layerFrom([]*input.File{f})
}
