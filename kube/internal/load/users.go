package load

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"
	selectors "k8s.io/apimachinery/pkg/fields"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
)

const (
	pullerConfigMap = "k8s-image-puller"
	helmLabel       = "owner=helm"
	// notCopied leaves out the copy of each operator's version that OLM puts in every namespace.
	notCopied = "!olm.copiedFrom"
)

// readUsers reads several kinds at once, and merges them in a fixed order.
func (l *loader) readUsers(ctx context.Context, kinds []api.Resource) (extract.Findings, error) {
	results := make([]extract.Findings, len(kinds))
	lists, listCtx := errgroup.WithContext(ctx)
	lists.SetLimit(parallelLists)
	for i, r := range kinds {
		if !IsConfigMaps(r) {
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
	if i := slices.IndexFunc(kinds, IsConfigMaps); i >= 0 {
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

func IsConfigMaps(r api.Resource) bool { return r.String() == "configmaps" }

func queriesFor(r api.Resource) []api.Query {
	q := api.Query{Resource: r, MetadataOnly: r.String() == "nodes"}
	switch r.String() {
	case "secrets":
		q.LabelSelector = helmLabel
	case "clusterserviceversions.operators.coreos.com":
		q.LabelSelector = notCopied
	}
	return []api.Query{q}
}

func (l *loader) configMapQueries(r api.Resource, pullers []string) []api.Query {
	var queries []api.Query
	if !l.scan.WorkloadsOnly {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(append(pullers, pullerConfigMap)))) {
			queries = append(queries, api.Query{Resource: r, FieldSelector: selectors.OneTermEqualSelector("metadata.name", name).String()})
		}
	}
	if l.scan.Helm {
		queries = append(queries, api.Query{Resource: r, LabelSelector: helmLabel})
	}
	return queries
}

// PullerConfigMaps names the ConfigMaps that list the images of an image puller.
func PullerConfigMaps(ctx context.Context, c *api.Client, kinds []api.Resource) []string {
	names := []string{pullerConfigMap}
	for _, r := range kinds {
		if r.Kind == "KubernetesImagePuller" {
			// Whoever prints a role may not have it yet. A name that is missed
			// here makes a run refuse, and never delete more.
			found, _, _ := (&loader{client: c}).listUsers(ctx, api.Query{Resource: r})
			names = append(names, found.PullerConfigMaps...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
