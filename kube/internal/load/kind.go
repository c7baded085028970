package load

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// readKind returns an error only when no other kind could be read either. What
// it read before a failure still counts.
func (l *loader) readKind(ctx context.Context, r api.Resource, queries []api.Query) (extract.Findings, error) {
	var all extract.Findings
	status := model.KindStatus{Resource: r.String(), Kind: r.Kind, State: model.KindRead}
	for _, q := range queries {
		found, objects, err := l.listAnyVersion(ctx, q)
		if len(queries) == 1 {
			all = found // no copy of what may be a hundred thousand references
		} else {
			all.Merge(found)
		}
		status.Objects += objects
		if ctx.Err() != nil || errors.Is(err, api.ErrBadLogin) {
			return extract.Findings{}, errors.Join(err, ctx.Err())
		}
		if err != nil {
			status.State, status.Problem = l.classify(ctx, r, err)
			break
		}
	}
	if unknown := harmlessGap(r); unknown != "" && status.State == model.KindFailed {
		status.State = model.KindAbsent
		if !l.scan.WorkloadsOnly {
			all.Warnings = append(all.Warnings, unknown+": listing "+status.Resource+" "+status.Problem)
		}
	}
	l.report(status)
	return all, nil
}

// harmlessGap says what is unknown without a kind that can hold no image. For any other it returns "".
func harmlessGap(r api.Resource) string {
	switch {
	case isPruner(r):
		return "the ImagePruner's settings are unknown"
	case extract.OnlyRecords(r.Group, r.Kind):
		return "some reports on images are not shown, which changes no verdict"
	}
	return ""
}

// listAnyVersion tries a custom kind's other versions when it cannot be converted
// to the preferred one. The version that it is stored in needs no webhook.
func (l *loader) listAnyVersion(ctx context.Context, q api.Query) (extract.Findings, int, error) {
	found, objects, err := l.listUsers(ctx, q)
	if !mayBeConversion(err) || extract.IsSystemGroup(q.Resource.Group) {
		return found, objects, err
	}
	preferred := q.Resource
	for _, version := range preferred.OtherVersions {
		q.Resource.Version = version
		if other, objects, otherErr := l.listUsers(ctx, q); otherErr == nil {
			other.Warnings = append(other.Warnings, fmt.Sprintf("%s was read as %s, because listing it as %s %s", preferred, version, preferred.Version, l.problem(err)))
			return other, objects, nil
		}
	}
	return found, objects, err
}

// mayBeConversion goes by the message too: while the watch cache cannot fill, the status is 429.
func mayBeConversion(err error) bool {
	return api.HasStatus(err, http.StatusInternalServerError) || err != nil && strings.Contains(err.Error(), "conversion webhook")
}

func (l *loader) listUsers(ctx context.Context, q api.Query) (extract.Findings, int, error) {
	kind, users := extract.Lookup(q.Resource.Group, q.Resource.Kind), new(extract.Users)
	_, objects, err := l.list(ctx, q, api.Visitor{
		Schema: kind.Schema,
		Start:  func() { users.Findings = extract.Findings{} },
		Each:   func(object wire.Value) error { return users.Read(kind, object, extract.Origin{Source: l.source}) },
	})
	return users.Findings, objects, err
}

// classify believes a 404 only if discovery now agrees, since a server that is
// starting answers so for kinds that have objects.
func (l *loader) classify(ctx context.Context, r api.Resource, err error) (model.KindState, string) {
	if api.HasStatus(err, http.StatusNotFound) {
		served, discoveryErr := l.client.Discover(ctx)
		if _, still := served.FindKind(r.Group, r.Kind); discoveryErr == nil && !still && served.Failed[r.Group] == nil {
			return model.KindAbsent, ""
		}
	}
	if l.scan.Namespace != "" && errors.Is(err, model.ErrForbidden) {
		return model.KindSkipped, l.problem(err) // a team may list few of a cluster's kinds
	}
	return model.KindFailed, l.problem(err)
}
