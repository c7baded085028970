package upgrade

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/leftovers"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// Source is a way to find the old side in the cluster.
type Source string

const (
	Owner    Source = "owner"
	Helm     Source = "helm"
	Selector Source = "selector"
)

// SourceError is a failure to read one source of the old side.
type SourceError struct {
	Source Source
	Name   string
	Err    error
}

func (e *SourceError) Error() string { return fmt.Sprintf("%s %s: %v", e.Source, e.Name, e.Err) }
func (e *SourceError) Unwrap() error { return e.Err }

// Load reads the cluster, if there is one, and judges the leftovers.
func (u *Upgrade) Load(ctx context.Context) (*Review, error) {
	if u.options.Client == nil {
		diff, err := leftovers.Compare(u.sides)
		if err != nil {
			return nil, err
		}
		return &Review{Review: diff.Review(nil)}, nil
	}
	objects, err := u.options.Client.Objects(ctx, u.options.SkipKinds)
	if err != nil {
		return nil, err
	}
	sides, err := u.liveSides(ctx, objects)
	if err != nil {
		return nil, err
	}
	diff, err := leftovers.Compare(sides)
	if err != nil {
		return nil, err
	}
	read := func(ctx context.Context) (model.LiveObjects, error) {
		return objects.Read(ctx, diff.Dropped(), diff.Released())
	}
	live, err := read(ctx)
	if err != nil {
		return nil, err
	}
	return &Review{Review: diff.Review(&live), cluster: u.options.Client.Cluster(), objects: objects, read: read}, nil
}

// liveSides adds the parts of the old side that are in the cluster.
func (u *Upgrade) liveSides(ctx context.Context, objects *kube.Objects) (leftovers.Sides, error) {
	sides := u.sides
	sides.Scopes, sides.Warnings = objects.Scopes(), slices.Clone(sides.Warnings)
	for _, name := range u.options.Owners {
		owner, err := objects.Owner(ctx, name, sides.Namespace)
		if err != nil {
			return sides, &SourceError{Source: Owner, Name: name, Err: err}
		}
		owned, warnings, err := objects.Owned(ctx, owner)
		if err != nil {
			return sides, err
		}
		sides.Owners, sides.Owned = append(sides.Owners, owner), append(sides.Owned, owned...)
		sides.Warnings = append(sides.Warnings, warnings...)
	}
	for _, release := range u.options.Helm {
		revision, err := objects.Helm(ctx, release, sides.Namespace)
		if err != nil {
			return sides, &SourceError{Source: Helm, Name: release, Err: err}
		}
		sides.Helm = append(sides.Helm, revision)
		if !strings.Contains(release, ":") {
			sides.Warnings = append(sides.Warnings, fmt.Sprintf("the old side is revision %d of the Helm release %s", revision.Revision, release))
		}
	}
	for _, selector := range u.options.Selectors {
		labelled, warnings, err := objects.Labelled(ctx, selector, u.options.SelectorNamespace)
		if err != nil {
			return sides, &SourceError{Source: Selector, Name: strconv.Quote(selector), Err: err}
		}
		sides.Labelled, sides.Warnings = append(sides.Labelled, labelled...), append(sides.Warnings, warnings...)
	}
	slices.Sort(sides.Warnings)
	sides.Warnings = slices.Compact(sides.Warnings)
	return sides, nil
}
