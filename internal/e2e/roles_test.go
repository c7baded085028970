//go:build e2e

package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
)

func TestPrintedRolePrunesLikeTheAdministrator(t *testing.T) {
	c := startCluster(t)
	want, got := generate.Demo(time.Now(), 1), generate.Demo(time.Now(), 1)
	before := got.StoredBytes()
	t.Run("administrator", func(t *testing.T) {
		c.serve(t, want)
		ours(t, c, nil)
	})
	c.serve(t, got)
	role := run(t, c.admin, "rbac").want(t, 0).stdout
	c.apply(t, role)
	user := c.kubeconfig(t, c.userWithRole(t, "printed", object(t, role).GetName()))

	run(t, user, "images", "--confirm").want(t, 0)
	if diff := cmp.Diff(want.State(), got.State()); diff != "" || got.StoredBytes() == before {
		t.Errorf("%d bytes were freed (-administrator +role):\n%s", before-got.StoredBytes(), diff)
	}
	wantIntact(t, got, nil)
	for _, right := range []string{"list secrets", "delete pods", "update deployments.apps"} {
		finish(t, command(t, user, "oc", strings.Fields("auth can-i -A "+right)...)).want(t, 1)
	}

	t.Run("a kind that is newer than the role", func(t *testing.T) {
		later := sandbox.New(time.Now())
		later.Define("later.example/v1", "Gadget", sandbox.Namespaced)
		c.copyIn(t, later.Get("CustomResourceDefinition", "gadgets.later.example"))
		c.wantRefusal(t, user, []string{"--keep-tag-revisions=1"}, "gadgets.later.example", "--skip-kind", "rbac")
		run(t, user, "images", "--confirm", "--keep-tag-revisions=1", "--skip-kind=gadgets.later.example").want(t, 0)
	})
}

func TestStockRoleNeedsScanWorkloads(t *testing.T) {
	c, content := startCluster(t), sandbox.New(time.Now())
	digests := content.History("shop/api:latest", 5)
	content.Workload("StatefulSet", "billing/ledger", sandbox.Ref("shop/api", digests[0]))
	c.serve(t, content)
	user := c.kubeconfig(t, c.stockPruner(t))

	c.wantRefusal(t, user, nil, "controllerrevisions", "--scan", "--skip-kind", "rbac")
	run(t, user, "images", "--confirm", "--scan=workloads").want(t, 0)
	wantOnlyGone(t, content, "shop/api", digests, digests[1])
}

func TestAMissingRightStopsBeforeAnyChange(t *testing.T) {
	c, content := startCluster(t), sandbox.New(time.Now())
	content.History("shop/api:latest", 5)
	c.serve(t, content)
	before, user := content.State(), c.kubeconfig(t, c.stockPruner(t))
	for name, test := range map[string]struct{ granted, instead, named string }{
		"listing deployments, which oc takes for none": {"deployments, ", "", "deployments"},
		"deleting images": {"verbs: [delete]", "verbs: [get]", "delete"},
	} {
		t.Run(name, func(t *testing.T) {
			c.apply(t, strings.Replace(stockRole, test.granted, test.instead, 1))
			o := run(t, user, "images", "--confirm", "--scan=workloads").want(t, 1)
			if diff := cmp.Diff(before, content.State()); diff != "" || !strings.Contains(o.stderr, test.named) {
				t.Errorf("the refusal must name %q and change nothing:\n%s\n%s", test.named, o.stderr, diff)
			}
		})
	}
}

// wantRefusal checks that a confirmed run fails, names these words and sends no write.
func (c *cluster) wantRefusal(t *testing.T, kubeconfig string, flags []string, words ...string) {
	t.Helper()
	before := len(c.sandbox.Writes())
	o := run(t, kubeconfig, append([]string{"images", "--confirm"}, flags...)...).want(t, 1)
	for _, word := range words {
		if !strings.Contains(o.stderr, word) {
			t.Errorf("the refusal does not name %q:\n%s", word, o.stderr)
		}
	}
	if writes := c.sandbox.Writes()[before:]; len(writes) > 0 {
		t.Errorf("a refused run sent %v", writes)
	}
}

// wantOnlyGone checks that one of a stream's images is deleted, and that the others can be pulled.
func wantOnlyGone(t *testing.T, content *sandbox.Cluster, repo string, digests []string, gone ...string) {
	t.Helper()
	for _, digest := range gone {
		if content.HasImage(digest) || content.HasBlob(digest) {
			t.Errorf("%s@%s is still stored, though nothing needs it", repo, digest)
		}
	}
	var needs []generate.Need
	for _, digest := range missing(digests, gone) {
		needs = append(needs, generate.Need{Repo: repo, Digest: digest, By: "its user"})
	}
	wantIntact(t, content, needs)
}
