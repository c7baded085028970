// Package upgrade loads the two sides of an upgrade and carries out its review,
// for the screen and the headless command alike.
package upgrade

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/leftovers"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
)

// Options name the two sides. The old side is the union of its sources.
type Options struct {
	NewPaths, OldPaths      []string
	Owners, Helm, Selectors []string
	Stdin                   io.Reader
	// Namespace is for manifests without one, owners and Helm releases. NamespaceFrom says who chose it.
	Namespace, NamespaceFrom string
	// SelectorNamespace limits the search by labels, unless it is empty.
	SelectorNamespace string
	Renamed           map[string]string
	SkipKinds         []string
	// Client is nil for a review of the manifests alone.
	Client *kube.Client
}

// Upgrade is the two sides, as far as files give them.
type Upgrade struct {
	options Options
	sides   leftovers.Sides
}

// Open reads the manifests. It sends no request.
func Open(options Options) (*Upgrade, error) {
	u := &Upgrade{options: options, sides: leftovers.Sides{
		NewSource: sourceNames(options.NewPaths), Renamed: options.Renamed,
		Namespace: options.Namespace, NamespaceFrom: options.NamespaceFrom,
	}}
	for _, path := range options.NewPaths {
		objects, err := kube.ReadObjects(path, options.Stdin)
		if err != nil {
			return nil, err
		}
		// An empty file may be the output of a command that failed.
		if len(objects) == 0 {
			return nil, fmt.Errorf("%s holds no object: with an empty new side, everything would be a leftover", sourceNames([]string{path}))
		}
		u.sides.New = append(u.sides.New, objects...)
	}
	for _, path := range options.OldPaths {
		objects, err := kube.ReadObjects(path, options.Stdin)
		if err != nil {
			return nil, err
		}
		if len(objects) == 0 {
			u.sides.Warnings = append(u.sides.Warnings, sourceNames([]string{path})+" holds no object")
		}
		u.sides.Old = append(u.sides.Old, objects...)
	}
	return u, nil
}

// Scope names the two sides in a few words.
func (u *Upgrade) Scope() string {
	o := u.options
	return sourceNames(slices.Concat(seq.MapSlice(o.OldPaths, filepath.Base), o.Owners, o.Helm, o.Selectors)) + " to " + sourceNames(seq.MapSlice(o.NewPaths, filepath.Base))
}

func sourceNames(paths []string) string {
	const most = 3
	names := slices.Clone(paths)
	if i := slices.Index(names, input.Stdin); i >= 0 {
		names[i] = "standard input"
	}
	return text.Some(names, most)
}
