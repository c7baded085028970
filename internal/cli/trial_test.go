package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/sandbox"
)

const shopAPI = "shop/api"

// trial runs commands against a sandbox in which shop/api:latest has five
// revisions, in a folder and a home of its own.
type trial struct {
	*sandbox.Cluster
	t      *testing.T
	server *sandbox.Server
	ctx    context.Context
	stdin  string
	// a is the oldest revision, and b the other one that the default policy deletes.
	a, b        string
	out, errOut string
	// confirmed is set once a command may have taken the Lease.
	confirmed bool
}

func newTrial(t *testing.T) *trial {
	t.Helper()
	c := sandbox.New(time.Now())
	history := c.History(shopAPI+":latest", 5)
	tr := serveTrial(t, c)
	tr.a, tr.b = history[0], history[1]
	return tr
}

func serveTrial(t *testing.T, c *sandbox.Cluster) *trial {
	t.Helper()
	return serveTrialWith(t, c, sandbox.Options{})
}

func serveTrialWith(t *testing.T, c *sandbox.Cluster, options sandbox.Options) *trial {
	t.Helper()
	tr := &trial{Cluster: c, t: t, ctx: t.Context(), server: sandbox.Serve(t, c, options)}
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("KUBECONFIG", tr.server.Kubeconfig)
	for _, name := range []string{"HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		t.Setenv(name, home)
	}
	return tr
}

// quickTuning does not wait for pushes, since the sandbox shows one at once.
func quickTuning() apply.Tuning {
	tuning := apply.DefaultTuning()
	tuning.PushLag = 0
	return tuning
}

// run runs a command line that has no quoting, and wants that exit status.
func (tr *trial) run(status int, line string) *trial {
	tr.t.Helper()
	return tr.runArgs(status, strings.Fields(line))
}

func (tr *trial) runArgs(status int, args []string) *trial {
	tr.t.Helper()
	tr.confirmed = tr.confirmed || slices.Contains(args, "--confirm")
	var out, errOut strings.Builder
	got := (&app{name: "prune-review", version: "test", in: strings.NewReader(tr.stdin), out: &out, errOut: &errOut, tuning: quickTuning()}).run(tr.ctx, args)
	if tr.out, tr.errOut = out.String(), errOut.String(); got != status {
		tr.t.Fatalf("%q exits %d, want %d:\n%s", args, got, status, tr.errOut)
	}
	if tr.a == "" { // another cluster may be broken on purpose
		return tr
	}
	if broken := tr.Broken(); len(broken) > 0 {
		tr.t.Fatalf("%q broke %v", args, broken)
	}
	return tr
}

func (tr *trial) says(words ...string) *trial {
	tr.t.Helper()
	for _, word := range words {
		if !strings.Contains(tr.out+tr.errOut, word) {
			tr.t.Errorf("the output lacks %q:\n%s%s", word, tr.out, tr.errOut)
		}
	}
	return tr
}

func (tr *trial) write(name, content string) {
	tr.t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		tr.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		tr.t.Fatal(err)
	}
}

func (tr *trial) read(name string) string {
	tr.t.Helper()
	content, err := os.ReadFile(name)
	if err != nil {
		tr.t.Fatal(err)
	}
	return string(content)
}

func (tr *trial) kept(digests ...string) *trial {
	tr.t.Helper()
	for _, digest := range digests {
		if why := tr.WhyUnpullable(shopAPI, digest); why != "" {
			tr.t.Errorf("%s is needed, but %s", digest, why)
		}
	}
	return tr
}

func (tr *trial) gone(digests ...string) *trial {
	tr.t.Helper()
	for _, digest := range digests {
		if tr.HasImage(digest) {
			tr.t.Errorf("%s is left", digest)
		}
	}
	if orphans := tr.Orphans(); len(orphans) > 0 {
		tr.t.Errorf("no Image records %v", orphans)
	}
	return tr
}

func (tr *trial) untouched() {
	tr.t.Helper()
	writes := tr.server.Writes()
	if tr.confirmed {
		writes = slices.DeleteFunc(writes, isLeaseWrite)
	}
	if len(writes) > 0 {
		tr.t.Errorf("it wrote %v", writes)
	}
}

func pinning(digest string) string {
	return "apiVersion: prune-review/v1\nkind: Policy\npins:\n- {ref: \"" + shopAPI + "@" + digest + "\", reason: objection}\n"
}
