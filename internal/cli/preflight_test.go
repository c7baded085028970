package cli

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func (tr *trial) neverSays(word string) *trial {
	tr.t.Helper()
	if strings.Contains(tr.out+tr.errOut, word) {
		tr.t.Errorf("the output has %q:\n%s", word, tr.errOut)
	}
	return tr
}

func (tr *trial) breakRegistry() {
	tr.server.Intercept(func(w http.ResponseWriter, raw *http.Request, r sandbox.Request) bool {
		if r.Service == sandbox.Registry {
			http.NotFound(w, raw)
		}
		return r.Service == sandbox.Registry
	})
}

func TestDryRunWarnsOfAWrongRegistry(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, "images").neverSays("warning")
	tr.breakRegistry()
	tr.run(0, "images --prune-registry=false").neverSays("warning")
	tr.run(0, "images -o json --registry-url "+tr.server.RegistryHost).says("would fail", tr.server.RegistryHost).untouched()
}

func TestNothingToDeleteNeedsNoRegistry(t *testing.T) {
	tr := newTrial(t)
	tr.breakRegistry()
	tr.run(0, "images --keep-tag-revisions=9").neverSays("warning")
	tr.run(0, "images --keep-tag-revisions=9 --confirm --pause-pushes").says("deleted 0 objects")
}

func TestRemovedRegistryNamesTheWayOut(t *testing.T) {
	tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{})
	tr.breakRegistry()
	tr.run(1, "images --confirm").neverSays("--prune-registry=false")
	setConfig(tr, "Removed", "spec", "managementState")
	tr.run(1, "images --confirm").says("is Removed", "--prune-registry=false")
	tr.loginWithout(func(a sandbox.Access) bool { return a.Resource == "configs" && a.Verb == "get" })
	tr.run(0, "images").says("has no pod", "--prune-registry=false")
}

func TestDryRunWarnsOfTheRightsThatItsPlanLacks(t *testing.T) {
	const removeTag = "--prune-tags old --keep-tags 0"
	status := func(a sandbox.Access) bool { return a.Subresource == "status" }
	spec := func(a sandbox.Access) bool { return a.Verb == "update" && a.Resource == "imagestreams" && !status(a) }
	deleting := func(a sandbox.Access) bool { return a.Verb == "delete" }
	for name, c := range map[string]struct {
		denied      func(sandbox.Access) bool
		flags, says string
	}{
		"delete":           {deleting, "", "may not delete images"},
		"no image goes":    {deleting, "--untag-only", ""},
		"watch":            {func(a sandbox.Access) bool { return a.Verb == "watch" }, "", "may not watch imagestreams"},
		"status":           {status, "", "may not update imagestreams/status in shop"},
		"status elsewhere": {func(a sandbox.Access) bool { return status(a) && a.Namespace != "shop" }, "", ""},
		"spec":             {spec, removeTag, "rbac --remove-tags"},
		"no spec tag goes": {spec, "", ""},
		"eviction":         {func(a sandbox.Access) bool { return a.Subresource == "eviction" }, "--restart-registry", "rbac --restart-registry"},
	} {
		t.Run(name, func(t *testing.T) {
			tr, _ := newOperatorTrial(t, sandbox.RegistrySetup{Replicas: 2})
			tr.Import(shopAPI+":old", "registry.example/shop/api:1", sandbox.Image{Age: 9 * sandbox.Day})
			tr.loginWithout(c.denied)
			if tr.run(0, "images "+c.flags).says(c.says).untouched(); c.says == "" {
				tr.neverSays("warning")
			}
		})
	}
}

func TestRunWarnsOfTheImagePruner(t *testing.T) {
	for spec, warns := range map[string]bool{"{}": true, "{suspend: true}": false, "{keepTagRevisions: 5}": false} {
		c := sandbox.New(time.Now())
		oldest := c.History(shopAPI+":latest", 5)[0]
		c.Workload("PodTemplate", "shop/unseen-by-oc", sandbox.Ref(shopAPI, oldest))
		c.Define("imageregistry.operator.openshift.io/v1", "ImagePruner", sandbox.ClusterWide)
		c.AddYAML("{apiVersion: imageregistry.operator.openshift.io/v1, kind: ImagePruner, metadata: {name: cluster}, spec: " + spec + "}")
		if tr := serveTrial(t, c).run(0, "images"); strings.Contains(tr.errOut, "ImagePruner will delete 1 needed image") != warns {
			t.Errorf("with the spec %s:\n%s", spec, tr.errOut)
		}
	}
}
