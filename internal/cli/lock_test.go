package cli

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func isLeaseWrite(r sandbox.Request) bool { return r.Writes() && r.Access.Resource == "leases" }

func isStreamWrite(r sandbox.Request) bool { return r.Writes() && r.Access.Resource == "imagestreams" }

func TestEveryWriteIsMadeUnderTheLease(t *testing.T) {
	tr := newTrial(t)
	for _, line := range []string{"images --confirm --untag-only --journal=run.jsonl", "restore run.jsonl --confirm", "images --confirm"} {
		before := len(tr.server.Writes())
		tr.run(exitOK, line)
		writes := tr.server.Writes()[before:]
		var taken bool
		for _, r := range writes {
			if isLeaseWrite(r) {
				taken = !strings.Contains(string(r.Body), `"holderIdentity":""`)
			} else if !taken && r.Service == sandbox.API {
				t.Errorf("%s: %s was sent without the Lease", line, r)
			}
		}
		if taken || len(writes) < 3 || strings.Contains(tr.errOut, "the Lease") {
			t.Errorf("%s: it wrote %v, and said %q", line, writes, tr.errOut)
		}
	}
}

func TestWithoutTheRightToTheLeaseARunWarnsOnce(t *testing.T) {
	tr := newTrial(t)
	tr.server.Hook(func(r sandbox.Request) int {
		if r.Access.Resource == "leases" {
			return http.StatusForbidden
		}
		return 0
	})
	for _, line := range []string{"images --confirm --untag-only --journal=run.jsonl", "restore run.jsonl --confirm"} {
		if tr.run(exitOK, line); strings.Count(tr.errOut, "cannot take the Lease") != 1 {
			t.Errorf("%s said %q", line, tr.errOut)
		}
	}
}

// lateUser deploys the oldest revision while it is being removed. From then on,
// listing Widgets fails for as long as the result is true.
func (tr *trial) lateUser() *atomic.Bool {
	tr.Define("acme.example/v1", "Widget", sandbox.Namespaced)
	var down atomic.Bool
	var once sync.Once
	tr.server.Hook(func(r sandbox.Request) int {
		if isStreamWrite(r) {
			once.Do(func() {
				tr.deploy(tr.a)
				down.Store(true)
			})
		}
		if r.Lists("widgets") && down.Load() {
			return http.StatusForbidden
		}
		return 0
	})
	return &down
}

func (tr *trial) deploy(digest string) {
	tr.Workload("Deployment", fmt.Sprint("shop/late-", time.Now().UnixNano()), "registry.example/"+shopAPI+"@"+digest)
}

func TestPuttingBackDoesNotWaitForAnUnrelatedKind(t *testing.T) {
	tr := newTrial(t)
	down := tr.lateUser()
	tr.run(exitError, "images --confirm").says("widgets").kept(tr.a)

	tr.deploy(tr.b)
	tr.run(exitError, "images --confirm").says("widgets", "put back 1 revision").kept(tr.a, tr.b)

	down.Store(false)
	tr.run(exitOK, "images --confirm").kept(tr.a, tr.b)
}

func TestPuttingBackDoesNotWaitForAFileOfUsers(t *testing.T) {
	tr := newTrial(t)
	tr.write("users.txt", "registry.example/shop/other:1\n")
	var once sync.Once
	tr.server.Hook(func(r sandbox.Request) int {
		if isStreamWrite(r) {
			once.Do(func() {
				tr.deploy(tr.a)
				if err := os.Remove("users.txt"); err != nil {
					t.Error(err)
				}
			})
		}
		return 0
	})
	tr.run(exitError, "images --confirm --in-use=users.txt").says("users.txt").kept(tr.a)
}

func TestARunThatMayNotDeleteStillPutsBack(t *testing.T) {
	for name, flag := range map[string]string{"no journal": "--journal=.", "no registry": "--keep-tag-revisions=1"} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			down := tr.lateUser()
			tr.run(exitError, "images --confirm")
			down.Store(false)
			tr.deploy(tr.b)
			tr.server.Hook(func(r sandbox.Request) int {
				if name == "no registry" && r.Service == sandbox.Registry {
					return http.StatusForbidden
				}
				return 0
			})
			tr.run(exitError, "images --confirm "+flag).says("put back 1 revision").kept(tr.a, tr.b)
		})
	}
}
