// Package ansible works out which images Ansible's layered variables request,
// from folders or from git, and through which variables each came to be.
// It evaluates only what an image needs, and runs nothing that a template asks for.
package ansible

import (
	"context"
	"fmt"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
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
	Pairs        []Pair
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
	repositories map[string]*tree.Repository
	labels       map[string]map[string]string
}

// Load reads the sources and resolves every request. A variable that cannot be
// resolved gives an unresolvable request; a source that cannot be read, an error.
func Load(ctx context.Context, options Options) (Result, error) {
	l := &loader{
		Options: options, ctx: ctx,
		repositories: map[string]*tree.Repository{}, labels: map[string]map[string]string{},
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
		return Result{}, fault.NoVariables.Errorf("found no request: no variable in %s/*/defaults/main.yml ends in %s; name the folder that holds the roles",
			l.Sources.Roles.Path, l.endings())
	}
	l.result.Warnings = seq.Distinct(l.result.Warnings)
	return l.result, nil
}

func (l *loader) warn(warnings ...string) { l.result.Warnings = append(l.result.Warnings, warnings...) }
