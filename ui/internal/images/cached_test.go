package images

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/historytab"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/storagetab"
)

// cachedSnapshot is two hours old, and has a stream that is gone by now.
func cachedSnapshot() *model.Snapshot {
	b := snapshotBuilder{newSnapshot()}
	b.Taken, b.Warnings = b.Taken.Add(-2*time.Hour), []string{"an old warning"}
	b.stream("attic", "old", 5000*mib, "latest:n1")
	return b.Snapshot
}

// openCached opens on the cache, and calls during while Load runs. Load then returns what during does.
func openCached(t *testing.T, change func(*cluster, *Config), during func(*cluster) error) *cluster {
	return openCluster(t, func(c *cluster, config *Config) {
		config.Cached = func(context.Context) *prune.Review { return prune.New(cachedSnapshot(), model.DefaultPolicy()) }
		config.Policy = &fakePolicy{}
		if change != nil {
			change(c, config)
		}
		load := config.Load
		config.Load = func(ctx context.Context, progress func(model.KindStatus)) (*prune.Review, error) {
			reportKinds(progress)
			if err := during(c); err != nil {
				return nil, err
			}
			return load(ctx, progress)
		}
	})
}

func pressing(keys string) func(*cluster) error {
	return func(d *cluster) error {
		d.Press(keys)
		return nil
	}
}

// fakePolicy counts the writes to a policy file.
type fakePolicy struct {
	file   string
	writes int
}

func (p *fakePolicy) PolicyFile() string          { return p.file }
func (*fakePolicy) FixedRevisions() bool          { return false }
func (*fakePolicy) CheckRule(model.TagRule) error { return nil }

func (p *fakePolicy) SavePolicy(path string, _ model.Policy, _ []model.TagRule) error {
	p.file = path
	p.writes++
	return nil
}

func (p *fakePolicy) Unpin(model.Pin) (string, error) {
	p.writes++
	return p.file, nil
}

func TestTheCachedViewIsMarkedAtEveryWidthUntilItHasCaughtUp(t *testing.T) {
	d := openCached(t, func(_ *cluster, config *Config) { config.ReadOnly = "--read-only is set" }, func(d *cluster) error {
		d.Press("j space")
		d.Golden("cached")
		for width := screen.MinWidth; width <= 220; width++ {
			d.Resize(width, 24)
			d.Sees("CACHED 2h ago", "catching up 3/5", "prod", "attic")
		}
		return nil
	})
	d.Sees("Caught up", "read just now")
	d.Lacks("CACHED")
	d.Lacks("attic")
	d.Press("W")
	d.Sees("the server's clock")
	d.Lacks("an old warning")
}

func TestWithNoCacheTheScreenWaitsForLoad(t *testing.T) {
	for name, change := range map[string]func(*cluster, *Config){
		"an empty cache":          func(_ *cluster, config *Config) { config.Cached = func(context.Context) *prune.Review { return nil } },
		"another tab opens first": func(_ *cluster, config *Config) { config.FreeMoreFirst = true },
	} {
		t.Run(name, func(t *testing.T) {
			d := openCached(t, change, func(d *cluster) error {
				d.Sees("Reading prod")
				return nil
			})
			d.Sees("read just now")
		})
	}
}

func TestChangesToTheCachedViewCarryOver(t *testing.T) {
	use := func(label string, strength model.Strength) func(*cluster, *Config) {
		return func(c *cluster, _ *Config) {
			snapshotBuilder{c.snapshot}.use("Pod", "new", "spec.containers[0].image", "shop/web@"+digestOf(label).String(), strength)
		}
	}
	push := func(c *cluster, _ *Config) {
		snapshotBuilder{c.snapshot}.stream("ci", "later", mib, "main:c1 c2 c3 c4")
	}
	keepTwo := func(c *cluster, config *Config) {
		config.Load = func(context.Context, func(model.KindStatus)) (*prune.Review, error) {
			return prune.New(c.snapshot, model.Policy{KeepTagRevisions: 2}), nil
		}
	}
	for name, c := range map[string]struct {
		keys    string
		change  func(*cluster, *Config)
		deletes string
	}{
		"nothing":                             {"", nil, policyDeletes},
		"a keep and a mark":                   {find("a4") + "space" + find("w2") + "space", nil, "b4 b5 a7 w2 w4 loose"},
		"a mark on what came into use":        {find("w2") + "space", use("w2", model.InUse), policyDeletes},
		"a mark on what came to be mentioned": {find("w2") + "space", use("w2", model.Mentioned), policyDeletes},
		"keeping all of a namespace":          {"j space", push, "a4 a7 w4 loose"},
		"one more revision":                   {"+", nil, "b5 a7 loose"},
		"a new rule":                          {find("p1") + "n ctrl+u 0 up ctrl+u PR-* enter enter", nil, "b4 b5 p1 a4 a7 w4 loose"},
		"the policy is that of Load":          {find("a4") + "space", keepTwo, "b3 b4 b5 a3 a7 w3 w4 loose"},
	} {
		t.Run(name, func(t *testing.T) {
			d := openCached(t, c.change, pressing(c.keys))
			d.Confirm()
			fixture.Same(t, c.deletes, d.deleted)
		})
	}
}

func TestCatchingUpKeepsAnApproval(t *testing.T) {
	d := openCached(t, func(c *cluster, config *Config) {
		config.Load = func(context.Context, func(model.KindStatus)) (*prune.Review, error) {
			approved := prune.New(c.snapshot, model.Policy{KeepTagRevisions: 4})
			return prune.Approve(approved.Plan()).Narrow(c.snapshot, approved.Policy()), nil
		}
	}, pressing(find("a7")+"space -"))
	d.Confirm()
	fixture.Same(t, "b5 loose", d.deleted)
}

func TestCatchingUpKeepsThePlace(t *testing.T) {
	for name, c := range map[string]struct{ keys, listed, sees string }{
		"a namespace":           {"j j", "ci >shop (untagged) (shared)", "NAMESPACE"},
		"a revision":            {"j enter enter j j", "b1 b2 >b3 b4 b5 (shared)", "ci > builder"},
		"a filter":              {"/ web enter j", "w1 >w2 w3 w4", "/web"},
		"an explanation":        {"/ web enter j d", "w1 >w2 w3 w4", "shop/web:latest #2 ─"},
		"a stream that is gone": {"enter enter", ">ci shop (untagged) (shared)", "NAMESPACE"},
		"another tab":           {"2", ">ci shop (untagged) (shared)", "cronjob/settle"},
	} {
		t.Run(name, func(t *testing.T) {
			d := openCached(t, nil, pressing(c.keys))
			d.Lacks("CACHED")
			d.Sees(c.sees)
			fixture.Same(t, c.listed, d.listed())
		})
	}
}

func TestCatchingUpWaitsForAPromptARangeOrAPage(t *testing.T) {
	for name, c := range map[string]struct{ before, after, deletes string }{
		"a prompt": {"/ we", "b enter space", "b4 b5 a4 a7 w1 w4 loose"},
		"a range":  {"/ builder enter G v k", "space", "a4 a7 w4 loose"},
		"a page":   {find("a4") + "L", "esc", policyDeletes},
	} {
		t.Run(name, func(t *testing.T) {
			d := openCached(t, nil, pressing(c.before))
			d.Sees("CACHED 2h ago esc to catch up")
			d.Press(c.after)
			d.Confirm()
			fixture.Same(t, c.deletes, d.deleted)
		})
	}
}

func TestAFailedLoadLeavesTheCachedViewLockedUntilRSucceeds(t *testing.T) {
	failure := errors.New("your token has expired")
	answer := failure
	d := openCached(t, nil, func(d *cluster) error {
		d.Press("r")
		d.Sees("being read already")
		return answer
	})
	d.Press(find("a4") + "space x")
	d.Sees("CACHED 2h ago could not catch up", "your token has expired", "Press r to read the cluster")
	d.Confirm()
	if _, err := d.App.Outcome(); !errors.Is(err, failure) || d.Exited || d.deleted != "" {
		t.Fatalf("the error is %v, exited is %v, and it deleted %q", err, d.Exited, d.deleted)
	}
	answer = nil
	d.Press("r")
	d.Confirm()
	if _, err := d.App.Outcome(); err != nil || d.deleted != "b4 b5 a7 w4 loose" {
		t.Errorf("the error is %v, and it deleted %q", err, d.deleted)
	}
}

// forbidEarlyCalls fails the test on any call that needs Load to have succeeded.
func forbidEarlyCalls(t *testing.T) func(*cluster, *Config) {
	called := func(name string) { t.Errorf("%s was called on the cached view", name) }
	run := func(context.Context, *prune.Review, func(model.Event)) (model.Result, error) {
		called("Delete or Recover")
		return model.Result{}, nil
	}
	return func(_ *cluster, config *Config) {
		config.Cached = func(context.Context) *prune.Review {
			snapshot, policy := cachedSnapshot(), model.DefaultPolicy()
			snapshot.Kinds = append(snapshot.Kinds, model.KindStatus{Resource: "tasks.tekton.dev", State: model.KindFailed})
			policy.Pins = []model.Pin{{Ref: "shop/web:latest"}}
			return prune.New(snapshot, policy)
		}
		config.Delete, config.Recover = run, run
		config.Capacity = func() int64 { called("Capacity"); return 0 }
		config.Skip = func(string) { called("Skip") }
		config.Unfinished = func() bool { called("Unfinished"); return true }
		config.Obstacles = func(*prune.Review) []error { called("Obstacles"); return nil }
		config.CheckRegistry = func(context.Context, *model.Snapshot) error { called("CheckRegistry"); return nil }
		config.Pin = func(model.Pin) (string, error) { called("Pin"); return "", nil }
		config.PinOnStream = func(context.Context, model.Pin) error { called("PinOnStream"); return nil }
		config.WritePlan = func(string, model.Plan) error { called("WritePlan"); return nil }
		config.Reload = func(_ context.Context, previous *model.Snapshot, _ func(model.KindStatus)) (*model.Snapshot, error) {
			called("Reload")
			return previous, nil
		}
		config.Trash, config.History, config.Storage = &fakeTrash{}, noHistory{}, noStorage{}
	}
}

// noHistory and noStorage panic if they are used.
type (
	noHistory struct{ historytab.Backend }
	noStorage struct{ storagetab.Backend }
)

func (noHistory) OpensFirst() bool { return false }
func (noStorage) OpensFirst() bool { return false }

func TestTheCachedViewRefusesWhateverWrites(t *testing.T) {
	for _, keys := range []string{
		"x", "w", "e", "ctrl+s", find("a4") + "p", find("a4") + "d x", "P D", "P e", "K S", "2 x", "2 w", "3 x", "3 w", "3 e", "3 ctrl+s", "4", "5", "7",
	} {
		t.Run(keys, func(t *testing.T) {
			refused := func(d *cluster) {
				d.Press("esc esc " + keys)
				d.Sees("This view is from the cache")
			}
			refused(openCached(t, forbidEarlyCalls(t), func(d *cluster) error {
				refused(d)
				return errors.New("no route to host")
			}))
		})
	}
}

func TestNoKeysMakeTheCachedViewWrite(t *testing.T) {
	t.Chdir(t.TempDir())
	keys := strings.Fields("enter enter esc esc space tab shift+tab ctrl+s")
	for key := '!'; key <= '~'; key++ {
		keys = append(keys, string(key))
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "q" })
	policy := &fakePolicy{}
	d := openCached(t, func(c *cluster, config *Config) {
		forbidEarlyCalls(t)(c, config)
		config.Policy = policy
	}, func(*cluster) error { return errors.New("no route to host") })
	random := rand.New(rand.NewPCG(1, 2))
	for range 2500 {
		d.Wait(screen.ReadingTime)
		d.Press(keys[random.IntN(len(keys))])
		d.Fits()
	}
	if results, _ := d.App.Outcome(); len(results) > 0 || policy.writes > 0 {
		t.Errorf("it left the results %v, and wrote the policy %d times", results, policy.writes)
	}
}
