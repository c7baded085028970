// Package load reads a cluster into a snapshot.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

const parallelLists = 8

// Snapshot reads the cluster, but no Image whose body previous has.
func Snapshot(ctx context.Context, c *api.Client, previous *model.Snapshot, scan Scan) (*model.Snapshot, error) {
	started := time.Now()
	served, err := c.Discover(ctx)
	if err == nil && !scan.UsersOnly {
		err = c.CheckImageAPI(served)
	}
	if err != nil {
		return nil, err
	}
	plan, err := NewPlan(scan, served)
	if err != nil {
		return nil, err
	}
	l := &loader{client: c, scan: scan, user: sync.OnceValue(func() string { return c.WhoAmI(ctx) })}
	l.snapshot = &model.Snapshot{Cluster: c.Cluster(), Taken: earlier(started, served.Date).UTC(), Warnings: plan.warnings}
	if served.Date.IsZero() && !scan.UsersOnly {
		l.warn("the API server does not tell its time, so ages count by this machine's clock: if that is ahead, new images seem old")
	}
	if scan.UsersOnly {
		l.source = cmp.Or(c.Cluster().Context, c.Cluster().Server)
	}
	if err := l.run(ctx, plan, previous); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return l.snapshot, nil
}

func earlier(ours, servers time.Time) time.Time {
	if servers.IsZero() || ours.Before(servers) {
		return ours
	}
	return servers
}

// loader is one reading of a cluster.
type loader struct {
	client *api.Client
	scan   Scan
	source string
	user   func() string
	// misnamed keeps the Images whose names are no digests.
	misnamed extract.Findings

	// mu guards the snapshot's kinds and warnings, and the calls of Progress.
	mu       sync.Mutex
	snapshot *model.Snapshot
}

func (l *loader) run(ctx context.Context, plan Plan, previous *model.Snapshot) error {
	for _, status := range plan.Unlisted {
		l.report(status)
	}
	lists, listCtx := errgroup.WithContext(ctx)
	if l.scan.Namespace != "" {
		lists.Go(func() error { return l.readNamespace(listCtx) })
	} else if !l.scan.UsersOnly {
		lists.Go(func() error { return l.readRegistry(listCtx, previous) })
	}
	var findings extract.Findings
	lists.Go(func() (err error) {
		findings, err = l.readUsers(listCtx, plan.Kinds)
		return err
	})
	go l.user()
	if err := lists.Wait(); err != nil {
		return err
	}
	l.snapshot.Cluster.User = l.user()
	if l.scan.Namespace != "" {
		l.warnOfNamespace()
	}
	findings.Merge(l.misnamed)
	extract.Complete(l.snapshot, findings)
	return context.Cause(ctx)
}

// list is api.Client.List with progress. It returns the number of objects too.
func (l *loader) list(ctx context.Context, q api.Query, list api.Visitor) (version string, count int, err error) {
	q.Namespace = l.scan.Namespace
	paged := list.Paged
	list.Paged = func(objects, remaining int) {
		count = objects
		status := model.KindStatus{Resource: q.Resource.String(), State: model.KindReading, Objects: objects}
		if remaining > 0 {
			status.Total = objects + remaining
		}
		l.report(status)
		if paged != nil {
			paged(objects, remaining)
		}
	}
	l.report(model.KindStatus{Resource: q.Resource.String(), State: model.KindReading})
	version, err = l.client.List(ctx, q, list)
	return version, count, err
}

func (l *loader) report(status model.KindStatus) {
	status.Source = l.source
	l.mu.Lock()
	defer l.mu.Unlock()
	if status.State != model.KindReading {
		l.snapshot.Kinds = append(l.snapshot.Kinds, status)
	}
	if l.scan.Progress != nil {
		l.scan.Progress(status)
	}
}

func (l *loader) warn(warning string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.snapshot.Warnings = append(l.snapshot.Warnings, warning)
}

// problem completes "listing <resource> ".
func (l *loader) problem(err error) string {
	if errors.Is(err, model.ErrForbidden) {
		return "is forbidden for " + cmp.Or(l.user(), "this user")
	}
	return fmt.Sprintf("failed: %v", err)
}

// Images is Snapshot for the streams and the Images alone.
func Images(ctx context.Context, c *api.Client, previous *model.Snapshot) (*model.Snapshot, error) {
	l := &loader{client: c, user: sync.OnceValue(func() string { return c.WhoAmI(ctx) }), snapshot: &model.Snapshot{Cluster: c.Cluster()}}
	if err := l.readRegistry(ctx, previous); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return l.snapshot, nil
}
