package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/leftovers"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// upgrade is what the flags name, before any request is sent.
type upgrade struct {
	*leftoversFlags
	sides  leftovers.Sides
	client *kube.Client // nil offline
}

// upgradeReview is one reading of an upgrade, with what it takes to carry it out.
type upgradeReview struct {
	*leftovers.Review
	objects *kube.Objects
	read    func(context.Context) (model.LiveObjects, error)
}

func (a *app) openUpgrade(f *leftoversFlags) (*upgrade, error) {
	u := &upgrade{leftoversFlags: f, sides: leftovers.Sides{NewSource: sourceNames(f.newPaths), Renamed: f.renamed}}
	for _, path := range f.newPaths {
		objects, err := kube.ReadObjects(path, a.in)
		if err != nil {
			return nil, err
		}
		// One file of several may be what a failed command left.
		if len(objects) == 0 {
			return nil, fmt.Errorf("%s holds no object: with an empty new side, everything would be a leftover", sourceNames([]string{path}))
		}
		u.sides.New = append(u.sides.New, objects...)
	}
	for _, path := range f.oldPaths {
		objects, err := kube.ReadObjects(path, a.in)
		if err != nil {
			return nil, err
		}
		if len(objects) == 0 {
			u.sides.Warnings = append(u.sides.Warnings, sourceNames([]string{path})+" holds no object")
		}
		u.sides.Old = append(u.sides.Old, objects...)
	}
	return u, u.connect()
}

func sourceNames(paths []string) string {
	const most = 3
	names := slices.Clone(paths[:min(most, len(paths))])
	if i := slices.Index(names, input.Stdin); i >= 0 {
		names[i] = "standard input"
	}
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(paths)-most)
	}
	return strings.Join(names, ", ")
}

// connect also settles the namespace. Offline, a kubeconfig is read only for that.
func (u *upgrade) connect() error {
	client, err := u.connection.connect()
	if config := u.connection.config; err != nil && (!u.offline || cmp.Or(config.Kubeconfig, config.Context) != "") {
		return err
	}
	switch {
	case u.namespace != "":
		u.sides.Namespace, u.sides.NamespaceFrom = u.namespace, "-n"
	case client != nil:
		u.sides.Namespace, u.sides.NamespaceFrom = client.Namespace(), "the context (-n sets another)"
	default:
		u.sides.Namespace, u.sides.NamespaceFrom = "default", "the lack of a context (-n sets another)"
	}
	if !u.offline {
		u.client = client
	}
	return nil
}

func (u *upgrade) load(ctx context.Context) (*upgradeReview, error) {
	if u.offline {
		diff, err := leftovers.Compare(u.sides)
		if err != nil {
			return nil, err
		}
		return &upgradeReview{Review: diff.Review(nil)}, nil
	}
	objects, err := u.client.Objects(ctx, u.skipKinds)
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
	return &upgradeReview{Review: diff.Review(&live), objects: objects, read: read}, nil
}

// liveSides adds the parts of the old side that are in the cluster.
func (u *upgrade) liveSides(ctx context.Context, objects *kube.Objects) (leftovers.Sides, error) {
	sides := u.sides
	sides.Scopes, sides.Warnings = objects.Scopes(), slices.Clone(sides.Warnings)
	for _, name := range u.owners {
		owner, err := objects.Owner(ctx, name, sides.Namespace)
		if err != nil {
			return sides, fmt.Errorf("--old-owner %s: %w", name, err)
		}
		owned, warnings, err := objects.Owned(ctx, owner)
		if err != nil {
			return sides, err
		}
		sides.Owners, sides.Owned = append(sides.Owners, owner), append(sides.Owned, owned...)
		sides.Warnings = append(sides.Warnings, warnings...)
	}
	for _, release := range u.helm {
		revision, err := objects.Helm(ctx, release, sides.Namespace)
		if err != nil {
			return sides, fmt.Errorf("--old-helm %s: %w", release, err)
		}
		sides.Helm = append(sides.Helm, revision)
		if !strings.Contains(release, ":") {
			sides.Warnings = append(sides.Warnings, fmt.Sprintf("the old side is revision %d of the Helm release %s", revision.Revision, release))
		}
	}
	for _, selector := range u.selectors {
		labelled, warnings, err := objects.Labelled(ctx, selector, u.namespace)
		if err != nil {
			return sides, fmt.Errorf("--old-selector %q: %w", selector, err)
		}
		sides.Labelled, sides.Warnings = append(sides.Labelled, labelled...), append(sides.Warnings, warnings...)
	}
	slices.Sort(sides.Warnings)
	sides.Warnings = slices.Compact(sides.Warnings)
	return sides, nil
}
