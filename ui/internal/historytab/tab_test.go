package historytab

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/screentest"
	"github.com/prune-review/prune-review/ui/internal/tabs"
)

// fake is the backend and the host.
type fake struct {
	tabs.Host
	past     []history.Detail
	restored []string
	reloads  int
}

func (f *fake) Review() *prune.Review { return prune.New(&model.Snapshot{}, model.DefaultPolicy()) }
func (f *fake) Reload()               { f.reloads++ }
func (f *fake) OpensFirst() bool      { return true }

func (f *fake) List(context.Context) history.Listing {
	return history.Listing{Runs: seq.MapSlice(f.past, func(d history.Detail) history.Run { return d.Run })}
}

func (f *fake) Detail(_ context.Context, run history.Run, query history.Query) history.Detail {
	detail := f.past[slices.IndexFunc(f.past, func(d history.Detail) bool { return d.Run.ID == run.ID })]
	detail.Entries = slices.DeleteFunc(slices.Clone(detail.Entries), func(e history.Entry) bool { return !query.Matches(e) })
	return detail
}

func (f *fake) Find(ctx context.Context, query history.Query, _ int) ([]history.Detail, []string) {
	return seq.MapSlice(f.past, func(d history.Detail) history.Detail { return f.Detail(ctx, d.Run, query) }), nil
}

func (f *fake) Restore(_ context.Context, from history.Detail, confirm bool) (history.Restoration, error) {
	names := seq.MapSlice(from.Entries, history.Entry.Name)
	if confirm {
		f.restored = append(f.restored, names...)
	}
	return history.Restoration{Names: names}, nil
}

func start(t *testing.T, readOnly string) (*screentest.Driver, *fake) {
	run := func(user string, age time.Duration, action history.Action, tags ...string) history.Detail {
		detail := history.Detail{Run: history.NewRun(model.Cluster{User: user}, screentest.Now.Add(-age))}
		detail.Run.Action, detail.Run.Success, detail.Run.Done.Revisions, detail.Run.Plan.StoredBytes = action, true, len(tags), int64(age.Hours())<<30
		for _, tag := range tags {
			detail.Entries = append(detail.Entries, history.Entry{
				Stream: fixture.Stream("shop/api"), Tag: tag, Digest: fixture.Digest(tag), Why: history.Why{Message: "marked by you"}, ImageDeleted: action == history.Deleted,
			})
		}
		return detail
	}
	f := &fake{past: []history.Detail{
		run("system:serviceaccount:ops:nightly", 6*time.Hour, history.Untagged, "pr-1", "commit-1"),
		run("admin\x1b[2J", 48*time.Hour, history.Deleted, "pr-2"),
	}}
	d := screentest.New(t, readOnly, func(app *screen.App) {
		app.Header = func() screen.Header { return screen.Header{} }
		app.AddTab(screen.Tab{Number: screen.ImagesTab})
		Add(app, f, f)
		app.SetHome(&screen.Page{})
	})
	return d.Resume(), f
}

func TestRunsAndWhatWent(t *testing.T) {
	d, _ := start(t, "")
	d.Sees("Stored █▂▁ 48.0 GiB → 0 B now", "today 03:00 nightly untagged 2", "12 Mar admin[2J deleted 1")
	d.Fits()
	d.Press("enter")
	d.Sees("shop/api:pr-1 marked by you", "shop/api:commit-1")
	d.Lacks("pr-2")
	d.Fits()
}

func TestFindSearchesEveryRun(t *testing.T) {
	d, _ := start(t, "")
	d.Press("/ p r - * enter")
	d.Sees("today 03:00 untagged shop/api:pr-1", "12 Mar deleted shop/api:pr-2")
	d.Lacks("commit-1")
}

func TestRestoreAsksFirst(t *testing.T) {
	for name, c := range map[string]struct {
		readOnly, keys, sees string
		restored             []string
	}{
		"a run":         {keys: "R y", sees: "Restored 2 revisions", restored: []string{"shop/api:pr-1", "shop/api:commit-1"}},
		"one entry":     {keys: "enter j R y", sees: "Restored 1 revision", restored: []string{"shop/api:commit-1"}},
		"not confirmed": {keys: "R", sees: "Restore 2 revisions?"},
		"deleted":       {keys: "j R", sees: "Nothing can come back"},
		"read-only":     {readOnly: "--read-only is set", keys: "R", sees: "--read-only is set"},
	} {
		t.Run(name, func(t *testing.T) {
			d, f := start(t, c.readOnly)
			d.Press(c.keys)
			d.Sees(c.sees)
			fixture.Same(t, c.restored, f.restored)
			fixture.Same(t, min(1, len(c.restored)), f.reloads)
		})
	}
}
