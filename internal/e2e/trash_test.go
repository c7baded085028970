//go:build e2e

package e2e

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestTheTrashOutlivesOCUnderTheScheduledRole(t *testing.T) {
	c, content := startCluster(t), sandbox.New(time.Now())
	digests := content.History("shop/api:latest", 5)
	platforms := []string{content.Store("shop/api", sandbox.Image{Age: sandbox.Day}), content.Store("shop/api", sandbox.Image{Age: sandbox.Day, Architecture: "arm64"})}
	index := content.Push("shop/api:rel-multi", sandbox.Image{Age: sandbox.Day, Children: platforms})
	imported := content.Import("shop/api:rel-imported", "quay.example/vendor/base:1", sandbox.Image{Age: sandbox.Day})
	content.AddYAML(`{apiVersion: v1, kind: Namespace, metadata: {name: openshift-image-registry}}`)
	c.serve(t, content)
	before := content.State()

	policy := tempFile(t, "policy.yaml", "apiVersion: prune-review/v1\nkind: Policy\nrules:\n  - {tags: ['rel-*'], keepTags: 0}\n")
	manifests := run(t, c.admin, "schedule", "--policy", policy, "--image=registry.example/prune-review:1", "--trash=7d", "--confirm").want(t, 0).stdout
	c.apply(t, manifests)
	job := c.kubeconfig(t, c.token(t, deployNamespace, "pruner"))

	run(t, job, "images", "--policy", policy, "--trash=7d", "--confirm").want(t, 0)
	if left := content.Revisions("shop/api:rel-multi"); len(left) > 0 {
		t.Fatalf("the tag still lists %v", left)
	}
	theirs(t, c, []string{"--keep-younger-than=0s"})
	run(t, job, "trash", "restore", "shop/api", "--confirm").want(t, 0)
	if diff := cmp.Diff(before, content.State()); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
	wantOnlyGone(t, content, "shop/api", append(digests, index, imported))

	run(t, job, "images", "--policy", policy, "--trash=7d", "--confirm").want(t, 0)
	theirs(t, c, []string{"--keep-younger-than=0s", "--keep-tag-revisions=0"})
	run(t, job, "trash", "restore", "shop/api:rel-multi", "--confirm").want(t, 0)
	run(t, job, "trash", "empty", "--confirm").want(t, 0)
	wantOnlyGone(t, content, "shop/api", []string{index}, digests...)
}
