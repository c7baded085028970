package state

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prune-review/prune-review/model"
)

// server holds one Lease and a list of Jobs.
type server struct {
	mu    sync.Mutex
	lease lease
	jobs  string
}

// client is one run's connection to a server.
type client struct {
	*server
	forbidden []string // methods, for the Lease
	down      bool
	loseReply bool // of the next write
	waitedFor []string
}

func (s *server) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *server) holder() (holder string) {
	s.change(func() { holder = s.lease.holder() })
	return holder
}

func (c *client) Call(_ context.Context, method, path string, body []byte) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	unreachable := &model.TransientError{Err: errors.New("unreachable")}
	switch {
	case c.down:
		return nil, unreachable
	case path == jobsPath:
		return []byte(`{"items":[` + c.jobs + `]}`), nil
	case slices.Contains(c.forbidden, method):
		return nil, model.ErrForbidden
	case method == http.MethodGet && c.lease.ResourceVersion == "":
		return nil, model.ErrNotFound
	case method == http.MethodGet:
		return json.Marshal(c.lease)
	}
	var sent lease
	if err := json.Unmarshal(body, &sent); err != nil {
		return nil, err
	}
	if sent.ResourceVersion != c.lease.ResourceVersion {
		return nil, model.ErrConflict
	}
	version, _ := strconv.Atoi(sent.ResourceVersion)
	sent.ResourceVersion = strconv.Itoa(version + 1)
	c.lease = sent
	if c.loseReply {
		c.loseReply = false
		return nil, unreachable
	}
	return json.Marshal(sent)
}

var (
	readOnly = []string{http.MethodPost, http.MethodPut}
	noRights = []string{http.MethodGet, http.MethodPost, http.MethodPut}
)

// acquire asks for the lock on the machine that a folder stands for.
func (c *client) acquire(t *testing.T, user, machine string) (*Lock, error) {
	lock, err := Acquire(t.Context(), LockOptions{
		API: c, User: user, File: filepath.Join(machine, "state", "cluster.lock"),
		Waiting: func(message string) { c.waitedFor = append(c.waitedFor, message) },
	})
	if err == nil {
		t.Cleanup(func() { lock.Release(t.Context()) })
	}
	return lock, err
}

func (c *client) mustAcquire(t *testing.T, user, machine string) *Lock {
	t.Helper()
	lock, err := c.acquire(t, user, machine)
	if err != nil {
		t.Fatal(err)
	}
	return lock
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q", err, words)
	}
}

func TestASecondRunWaitsAndNamesTheFirst(t *testing.T) {
	for name, c := range map[string]struct {
		first, second []string
		sameMachine   bool
		want          string
	}{
		"on another machine":           {want: "held by alice"},
		"on the same machine":          {sameMachine: true, want: "held by alice"},
		"the second may only read":     {second: readOnly, want: "held by alice"},
		"neither has a right":          {first: noRights, second: noRights, sameMachine: true, want: "cluster.lock"},
		"only the first has no right":  {first: readOnly, sameMachine: true, want: "cluster.lock"},
		"only the second has no right": {second: noRights, sameMachine: true, want: "cluster.lock"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s, here, there := &server{}, t.TempDir(), t.TempDir()
				if c.sameMachine {
					there = here
				}
				first := (&client{server: s, forbidden: c.first}).mustAcquire(t, "alice", here)
				second, started := &client{server: s, forbidden: c.second}, time.Now()
				_, err := second.acquire(t, "bob", there)
				wantError(t, err, c.want)
				if waited := time.Since(started); waited < 20*time.Second || waited > 21*time.Second || len(second.waitedFor) != 1 {
					t.Errorf("it waited %s, and said %q", waited, second.waitedFor)
				}
				if term, err := first.Hold(t.Context()); term != 0 || err != nil {
					t.Errorf("the first run is in term %d: %v", term, err)
				}
				first.Release(t.Context())
				started = time.Now()
				lock := second.mustAcquire(t, "bob", there)
				if time.Since(started) > 0 || len(lock.Warnings) != min(1, len(c.second)) {
					t.Errorf("a free lock took %s, with the warnings %v", time.Since(started), lock.Warnings)
				}
			})
		})
	}
}

func TestALeaseThatIsNotRenewedPassesOnAndIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{}
		cutOff := &client{server: s}
		first, started := cutOff.mustAcquire(t, "alice", t.TempDir()), time.Now()
		s.change(func() { cutOff.down = true })
		second := (&client{server: s}).mustAcquire(t, "bob", t.TempDir())
		if waited := time.Since(started); waited < leaseDuration {
			t.Errorf("it was taken after %s", waited)
		}
		_, err := first.Hold(t.Context())
		wantError(t, err, "cannot renew")
		s.change(func() { cutOff.down = false })
		_, err = first.Hold(t.Context())
		wantError(t, err, "taken by bob")
		first.Release(t.Context())
		if !strings.HasPrefix(s.holder(), "bob") {
			t.Errorf("the holder is %q", s.holder())
		}
		second.Release(t.Context())
	})
}

func TestALeaseThatWasTakenAndGivenUpIsStillLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{}
		cutOff := &client{server: s}
		first := cutOff.mustAcquire(t, "alice", t.TempDir())
		s.change(func() { cutOff.down = true })
		(&client{server: s}).mustAcquire(t, "bob", t.TempDir()).Release(t.Context())
		s.change(func() { cutOff.down = false })
		_, err := first.Hold(t.Context())
		if wantError(t, err, "taken by another run"); !first.Taken() {
			t.Error("it does not say that it was taken")
		}
	})
}

func TestALateRenewalBeginsANewTerm(t *testing.T) {
	for outage, want := range map[time.Duration]int{5 * time.Second: 0, 11 * time.Second: 1} {
		synctest.Test(t, func(t *testing.T) {
			c := &client{server: &server{}}
			lock := c.mustAcquire(t, "alice", t.TempDir())
			c.change(func() { c.down = true })
			time.Sleep(outage)
			c.change(func() { c.down = false })
			time.Sleep(time.Minute)
			if term, err := lock.Hold(t.Context()); term != want || err != nil {
				t.Errorf("after %s the term is %d: %v", outage, term, err)
			}
		})
	}
}

func TestAPauseIsNoticedWithoutALease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		lock := (&client{server: &server{}, forbidden: noRights}).mustAcquire(t, "alice", t.TempDir())
		lock.stopRenewing()
		time.Sleep(time.Minute)
		if term, err := lock.Hold(t.Context()); term != 1 || err != nil {
			t.Errorf("the term is %d: %v", term, err)
		}
	})
}

func TestARunThatMayOnlyReadStopsForOneThatTakesTheLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &server{}
		first := (&client{server: s, forbidden: readOnly}).mustAcquire(t, "alice", t.TempDir())
		(&client{server: s}).mustAcquire(t, "bob", t.TempDir())
		time.Sleep(renewEvery + time.Second)
		_, err := first.Hold(t.Context())
		wantError(t, err, "taken by bob")
	})
}

func TestALostReplyCostsNoWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &client{server: &server{}, loseReply: true}
		lock := c.mustAcquire(t, "alice", t.TempDir())
		c.change(func() { c.loseReply = true })
		time.Sleep(time.Minute)
		if term, err := lock.Hold(t.Context()); term != 0 || err != nil || len(c.waitedFor) > 0 {
			t.Errorf("the term is %d: %v; it said %q", term, err, c.waitedFor)
		}
	})
}

func TestALongLeaseIsObeyedUntilItsTimeIsUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := &client{server: &server{}}
		if err := (lease{}).write(t.Context(), c, "maintenance"); err != nil {
			t.Fatal(err)
		}
		c.lease.Spec.LeaseDurationSeconds = new(int32(3600))
		_, err := c.acquire(t, "alice", t.TempDir())
		wantError(t, err, "held by maintenance")
		time.Sleep(time.Hour)
		c.mustAcquire(t, "alice", t.TempDir())
	})
}

func TestAStateFolderThatCannotBeWrittenStopsNoRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		notAFolder := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if lock := (&client{server: &server{}}).mustAcquire(t, "alice", notAFolder); len(lock.Warnings) > 0 {
			t.Errorf("with the Lease it warns: %v", lock.Warnings)
		}
		lock := (&client{server: &server{}, forbidden: noRights}).mustAcquire(t, "alice", notAFolder)
		wantError(t, errors.Join(lock.Warnings...), "no other run would wait")
	})
}

func TestARunWaitsForTheClustersOwnPruner(t *testing.T) {
	job := func(owner, status string) string {
		return `{"metadata":{"name":"j-1","ownerReferences":[{"kind":"CronJob","name":"` + owner + `"}]},"status":{` + status + `}}`
	}
	for name, c := range map[string]struct {
		job   string
		waits bool
	}{
		"active":         {job("image-pruner", `"active":1`), true},
		"about to start": {job("image-pruner", ``), true},
		"complete":       {job("image-pruner", `"succeeded":1`), false},
		"timed out":      {job("image-pruner", `"conditions":[{"type":"Failed","status":"True"}]`), false},
		"of another":     {job("backup", `"active":1`), false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				run, started := &client{server: &server{jobs: c.job}}, time.Now()
				_, err := run.acquire(t, "alice", t.TempDir())
				if waited := time.Since(started) >= 10*time.Minute; waited != c.waits || (err != nil) != c.waits {
					t.Fatalf("after %s: %v", time.Since(started), err)
				}
				if !c.waits {
					return
				}
				if wantError(t, err, "job/j-1"); run.holder() != "" {
					t.Error("it kept the Lease")
				}
				time.AfterFunc(time.Minute, func() { run.change(func() { run.jobs = "" }) })
				run.mustAcquire(t, "alice", t.TempDir())
			})
		})
	}
}
