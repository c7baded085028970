package kube

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"
	selectors "k8s.io/apimachinery/pkg/fields"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

const (
	pullerConfigMap = "k8s-image-puller"
	helmLabel       = "owner=helm"
)

// readUsers reads several kinds at once, and merges them in a fixed order.
func (l *loader) readUsers(ctx context.Context, kinds []apiResource) (extract.Findings, error) {
	results := make([]extract.Findings, len(kinds))
	lists, listCtx := errgroup.WithContext(ctx)
	lists.SetLimit(parallelLists)
	for i, r := range kinds {
		if !isConfigMaps(r) {
			lists.Go(func() (err error) {
				results[i], err = l.readKind(listCtx, r, queriesFor(r))
				return err
			})
		}
	}
	if err := lists.Wait(); err != nil {
		return extract.Findings{}, err
	}
	all := mergeFindings(results)
	// These come last, because custom resources say which of them matter.
	if i := slices.IndexFunc(kinds, isConfigMaps); i >= 0 {
		found, err := l.readKind(ctx, kinds[i], l.configMapQueries(kinds[i], all.PullerConfigMaps))
		if err != nil {
			return extract.Findings{}, err
		}
		all.Merge(found)
	}
	return all, nil
}

func mergeFindings(parts []extract.Findings) extract.Findings {
	var all extract.Findings
	references := 0
	for _, part := range parts {
		references += len(part.References)
	}
	all.References = slices.Grow(all.References, references)
	for _, part := range parts {
		all.Merge(part)
	}
	return all
}

func isConfigMaps(r apiResource) bool { return r.String() == "configmaps" }

func queriesFor(r apiResource) []listQuery {
	q := listQuery{resource: r, metadataOnly: r.String() == "nodes"}
	if r.String() == "secrets" {
		q.labelSelector = helmLabel
	}
	return []listQuery{q}
}

func (l *loader) configMapQueries(r apiResource, pullers []string) []listQuery {
	var queries []listQuery
	if !l.scan.WorkloadsOnly {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(pullers, pullerConfigMap)))) {
			queries = append(queries, listQuery{resource: r, fieldSelector: selectors.OneTermEqualSelector("metadata.name", name).String()})
		}
	}
	if l.scan.Helm {
		queries = append(queries, listQuery{resource: r, labelSelector: helmLabel})
	}
	return queries
}

// readKind returns an error only when no other kind could be read either. What
// it read before a failure still counts.
func (l *loader) readKind(ctx context.Context, r apiResource, queries []listQuery) (extract.Findings, error) {
	var all extract.Findings
	status := model.KindStatus{Resource: r.String(), State: model.KindRead}
	for _, q := range queries {
		found, objects, err := l.listUsers(ctx, q)
		if len(queries) == 1 {
			all = found // no copy of what may be a hundred thousand references
		} else {
			all.Merge(found)
		}
		status.Objects += objects
		if ctx.Err() != nil || errors.Is(err, errBadLogin) {
			return extract.Findings{}, errors.Join(err, ctx.Err())
		}
		if err != nil {
			status.State, status.Problem = l.classify(ctx, r, err)
			break
		}
	}
	if isPruner(r) && status.State == model.KindFailed {
		// It names no image, so nothing unsafe follows from not knowing it.
		status.State = model.KindAbsent
		if !l.scan.WorkloadsOnly {
			all.Warnings = append(all.Warnings, "the scheduled pruner's settings are unknown: listing "+status.Resource+" "+status.Problem)
		}
	}
	l.report(status)
	return all, nil
}

func (l *loader) listUsers(ctx context.Context, q listQuery) (extract.Findings, int, error) {
	kind, users := extract.Lookup(q.resource.group, q.resource.kind), new(extract.Users)
	_, objects, err := l.list(ctx, q, objectList{
		schema: kind.Schema,
		start:  func() { users.Findings = extract.Findings{} },
		each:   func(object wire.Value) error { return users.Read(kind, object, extract.Origin{Source: l.source}) },
	})
	return users.Findings, objects, err
}

// classify believes a 404 only if discovery now agrees, since a server that is
// starting answers so for kinds that have objects.
func (l *loader) classify(ctx context.Context, r apiResource, err error) (model.KindState, string) {
	if errors.Is(err, model.ErrNotFound) {
		served, discoveryErr := l.discover(ctx)
		if _, still := served.findKind(r.group, r.kind); discoveryErr == nil && !still && served.failed[r.group] == nil {
			return model.KindAbsent, ""
		}
	}
	return model.KindFailed, l.problem(err)
}
