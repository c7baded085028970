package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

const parallelLists = 8

// Load reads the cluster. A kind that cannot be read is no error, but a
// model.KindFailed in the snapshot, so that it can still be browsed. The error
// for a cluster with no image API wraps model.ErrNotFound.
func (c *Client) Load(ctx context.Context, scan Scan) (*model.Snapshot, error) {
	return c.Refresh(ctx, nil, scan)
}

// Refresh is Load, but it reads no Image whose body previous has. It leaves
// previous unchanged, so that others can go on reading it.
func (c *Client) Refresh(ctx context.Context, previous *model.Snapshot, scan Scan) (*model.Snapshot, error) {
	started := time.Now()
	served, err := c.discover(ctx)
	if err == nil && !scan.UsersOnly {
		err = c.checkImageAPI(served)
	}
	if err != nil {
		return nil, err
	}
	a, err := scan.agenda(served)
	if err != nil {
		return nil, err
	}
	l := &loader{Client: c, scan: scan, user: sync.OnceValue(func() string { return c.whoAmI(ctx) })}
	l.snapshot = &model.Snapshot{Cluster: c.cluster, Taken: earlier(started, served.date).UTC(), Warnings: a.warnings}
	if served.date.IsZero() && !scan.UsersOnly {
		l.warn("the API server does not tell its time, so ages count by this machine's clock: if that is ahead, young images seem old")
	}
	if scan.UsersOnly {
		l.source = cmp.Or(c.cluster.Context, c.cluster.Server)
	}
	if err := l.run(ctx, a, previous); err != nil {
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
	*Client
	scan   Scan
	source string
	user   func() string
	// misnamed keeps the Images whose names are no digests.
	misnamed extract.Findings

	// mu guards the snapshot's kinds and warnings, and the calls of Progress.
	mu       sync.Mutex
	snapshot *model.Snapshot
}

func (l *loader) run(ctx context.Context, a agenda, previous *model.Snapshot) error {
	for _, status := range a.settled {
		l.report(status)
	}
	lists, listCtx := errgroup.WithContext(ctx)
	if !l.scan.UsersOnly {
		lists.Go(func() error { return l.readRegistry(listCtx, previous) })
	}
	var findings extract.Findings
	lists.Go(func() (err error) {
		findings, err = l.readUsers(listCtx, a.kinds)
		return err
	})
	go l.user()
	if err := lists.Wait(); err != nil {
		return err
	}
	l.snapshot.Cluster.User = l.user()
	findings.Merge(l.misnamed)
	complete(l.snapshot, findings)
	return context.Cause(ctx)
}

// complete puts the findings into a snapshot that has all else.
func complete(s *model.Snapshot, findings extract.Findings) {
	s.References, s.Mirrors, s.SizeLimits = findings.References, findings.Mirrors, findings.SizeLimits
	s.Pruner = findings.Pruner(s.Taken)
	s.Warnings = append(s.Warnings, findings.Warnings...)
	slices.SortFunc(s.Kinds, func(a, b model.KindStatus) int { return cmp.Compare(a.Resource, b.Resource) })
}

// list is listObjects with progress. It returns the number of objects too.
func (l *loader) list(ctx context.Context, q listQuery, list objectList) (version string, count int, err error) {
	paged := list.paged
	list.paged = func(objects, remaining int) {
		count = objects
		status := model.KindStatus{Resource: q.resource.String(), State: model.KindReading, Objects: objects}
		if remaining > 0 {
			status.Total = objects + remaining
		}
		l.report(status)
		if paged != nil {
			paged(objects, remaining)
		}
	}
	l.report(model.KindStatus{Resource: q.resource.String(), State: model.KindReading})
	version, err = l.listObjects(ctx, q, list)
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
