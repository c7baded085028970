package kube

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	selectors "k8s.io/apimachinery/pkg/fields"

	"github.com/prune-review/prune-review/kube/internal/extract"
)

const (
	pullerConfigMap = "k8s-image-puller"
	helmLabel       = "owner=helm"
	// notCopied leaves out the copy of each operator's version that OLM puts in every namespace.
	notCopied = "!olm.copiedFrom"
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
	switch r.String() {
	case "secrets":
		q.labelSelector = helmLabel
	case "clusterserviceversions.operators.coreos.com":
		q.labelSelector = notCopied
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
