package cli

import (
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/prune-review/prune-review/internal/sandbox"
)

const trustedNamespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: prune-review, labels: {prune-review/state: 'true'}}"

func (tr *trial) addTask(digest string) {
	tr.Define("tekton.dev/v1", "Task", sandbox.Namespaced)
	tr.AddYAML("apiVersion: tekton.dev/v1\nkind: Task\nmetadata: {namespace: ci, name: lint}\nspec: {steps: [{image: " + sandbox.Ref(shopAPI, digest) + "}]}")
}

func (tr *trial) addImagePruner(keepRevisions string) {
	tr.Define("imageregistry.operator.openshift.io/v1", "ImagePruner", sandbox.ClusterWide)
	tr.AddYAML("apiVersion: imageregistry.operator.openshift.io/v1\nkind: ImagePruner\nmetadata: {name: cluster}\nspec: {keepTagRevisions: " + keepRevisions + "}")
}

func containersOf(set *unstructured.Unstructured) []any {
	containers, _, _ := unstructured.NestedSlice(set.Object, "spec", "template", "spec", "containers")
	return containers
}

// holds wants the ReplicaSets of the state namespace to name exactly these digests.
func (tr *trial) holds(digests ...string) *trial {
	tr.t.Helper()
	var held []string
	for _, set := range tr.List("ReplicaSet") {
		for _, container := range containersOf(set) {
			if _, digest, _ := strings.Cut(container.(map[string]any)["image"].(string), "@"); set.GetNamespace() == "prune-review" {
				held = append(held, digest)
			}
		}
	}
	slices.Sort(held)
	if want := slices.Sorted(slices.Values(digests)); !slices.Equal(slices.Compact(held), want) {
		tr.t.Errorf("held are %v, want %v\n%s", held, want, tr.errOut)
	}
	return tr
}

// Each case makes tr.a needed, and then lets the need go. Until a run can see that, it must keep.
func TestAHoldLastsUntilItsSourceIsReadWhole(t *testing.T) {
	const mirrorSet = "apiVersion: config.openshift.io/v1\nkind: ImageDigestMirrorSet\nmetadata: {name: m}\n" +
		"spec: {imageDigestMirrors: [{source: vendor.example/api, mirrors: [" + sandbox.InternalHost + "/shop/api]}]}"
	for name, c := range map[string]struct {
		need, drop func(*trial)
		// whole are the flags of a run that reads the source, and blind those of runs that do not.
		whole string
		blind []string
	}{
		"a kind": {
			need: func(tr *trial) { tr.addTask(tr.a) }, drop: func(tr *trial) { tr.Remove("Task", "ci/lint") },
			blind: []string{"--scan=workloads", "--skip-kind=tasks.tekton.dev", "--skip-kind=*.tekton.dev"},
		},
		"a mirror set": {
			need: func(tr *trial) {
				tr.Define("config.openshift.io/v1", "ImageDigestMirrorSet", sandbox.ClusterWide)
				tr.AddYAML(mirrorSet)
				tr.Workload("Deployment", "shop/api", "vendor.example/api@"+tr.a)
			},
			drop: func(tr *trial) { tr.Remove("Deployment", "shop/api") }, blind: []string{"--scan=workloads"},
		},
		"a list": {
			need: func(tr *trial) {
				tr.write("list.txt", sandbox.Ref(shopAPI, tr.a))
				tr.write("other/list.txt", "x.example/y:1")
			},
			drop:  func(tr *trial) { tr.write("list.txt", "x.example/y:1") },
			whole: "--in-use=list.txt", blind: []string{"", "--in-use=other/list.txt"},
		},
		"a folder": {
			need: func(tr *trial) {
				tr.write("gitops/a.yaml", "image: "+sandbox.Ref(shopAPI, tr.a))
				tr.write("gitops/b.yaml", "image: x.example/y:1")
			},
			drop: func(*trial) { _ = os.Remove("gitops/a.yaml") }, whole: "--in-use=gitops", blind: []string{"", "--in-use=gitops/b.yaml"},
		},
		"a pin": {
			need: func(tr *trial) { tr.write("policy.yaml", pinning(tr.a)) }, drop: func(tr *trial) { tr.write("policy.yaml", policyHeader) },
			whole: "--policy=policy.yaml", blind: []string{""},
		},
		"a team's pin": {
			need: func(tr *trial) { tr.annotate(tr.a); tr.write("off.yaml", policyHeader+"teamPins: false\n") }, drop: func(tr *trial) { tr.annotate("") },
			blind: []string{"--policy=off.yaml"},
		},
		"another context": {
			need: func(tr *trial) { tr.Workload("Deployment", "shop/api", sandbox.Ref(shopAPI, tr.a)) }, drop: func(tr *trial) { tr.Remove("Deployment", "shop/api") },
			whole: "--also-context=sandbox", blind: []string{""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			c.need(tr)
			tr.run(0, "protect "+c.whole).says(tr.a).untouched()
			tr.run(0, "protect --confirm "+c.whole).holds(tr.a)
			c.drop(tr)
			for _, flags := range c.blind {
				tr.run(0, "images --protect --confirm "+flags).says("did not read").holds(tr.a).kept(tr.a)
			}
			tr.run(0, "images --confirm "+c.whole).gone(tr.a)
			if tr.run(0, "audit "+c.whole); strings.Contains(tr.out, "broken") {
				t.Errorf("a hold that outlives its image counts as broken:\n%s", tr.out)
			}
			tr.run(0, "protect --confirm "+c.whole).holds()
		})
	}
}

func TestWhatThePolicyKeepsBeyondOCIsHeld(t *testing.T) {
	tr := newTrial(t)
	all := tr.Revisions(shopAPI + ":latest")
	tr.Push(shopAPI+":v1", sandbox.Image{Age: 9 * sandbox.Day})
	tr.run(0, "protect --confirm").holds()
	tr.addImagePruner("2")
	tr.run(0, "protect --confirm").holds(all[:3]...)
	tr.run(0, "protect --confirm --keep-tag-revisions=4").holds(all[:4]...)
	tr.run(0, "images --confirm --protect").kept(tr.b).gone(tr.a).says("the flags keepTagRevisions=4")
	tr.run(0, "protect --confirm --release").holds(all[:3]...)
	tr.run(0, "protect --confirm --skip-kind=imagepruners.imageregistry.operator.openshift.io").holds(all[:3]...)
}

func TestAuditAndTheWarningAllowForHolds(t *testing.T) {
	tr := newTrial(t)
	tr.addImagePruner("3")
	tr.addTask(tr.a)
	tr.run(2, "audit")
	tr.run(0, "images --protect").says("ImagePruner will delete 1", "would hold 1 revision").untouched()
	tr.run(0, "images --protect --confirm").says("protect holds 1 revision")
	tr.run(0, "audit").says("protect holds 1 revision")
	tr.run(0, "audit -o json").says(`"held": 1`)
	if tr.run(0, "images"); strings.Contains(tr.errOut, "ImagePruner") {
		t.Errorf("it still warns: %s", tr.errOut)
	}
}

func TestReleaseDropsOnlyWhatIsGone(t *testing.T) {
	tr := newTrial(t)
	newest := tr.Revisions(shopAPI + ":latest")[0]
	tr.addTask(tr.a)
	tr.write("list.txt", sandbox.Ref(shopAPI, tr.b))
	tr.stdin = sandbox.Ref(shopAPI, newest)
	tr.run(0, "protect --confirm --in-use=list.txt --in-use=-").holds(tr.a, tr.b, newest)
	tr.stdin = "x.example/y:1"
	tr.run(0, "protect --confirm --in-use=-").holds(tr.a, tr.b, newest)
	tr.run(1, "protect --confirm --release lost.txt").says("no hold has")

	tr.server.AddUser("bob", func(sandbox.Access) bool { return true })
	tr.write("list.txt", "x.example/y:1")
	tr.run(0, "protect --confirm --release --as=bob --in-use=list.txt").holds(tr.a, tr.b, newest)
	tr.run(0, "protect --confirm --release list.txt --as=bob").holds(tr.a, newest)
	tr.run(0, "protect --confirm --release --scan=workloads").holds(tr.a)
	tr.run(0, "protect --confirm --release --skip-kind=tasks.tekton.dev").holds(tr.a)
	tr.Uninstall("tekton.dev")
	tr.run(0, "images --confirm --protect").holds(tr.a).kept(tr.a)
	tr.run(0, "protect --confirm --release").holds()
}

func TestWithAKindUnreadProtectHoldsWhatItCanSee(t *testing.T) {
	tr := newTrial(t)
	tr.addTask(tr.a)
	tr.run(0, "protect --confirm")
	tr.annotate(tr.b)
	tr.server.Hook(func(r sandbox.Request) int {
		if r.Access.Resource == "tasks" {
			return 403
		}
		return 0
	})
	tr.run(1, "protect --confirm --release").says("tasks.tekton.dev").holds(tr.a, tr.b)
}

func TestADamagedHoldKeeps(t *testing.T) {
	for name, damage := range map[string]func(*trial, *unstructured.Unstructured){
		"no source": func(_ *trial, set *unstructured.Unstructured) {
			set.SetAnnotations(map[string]string{"prune-review/api-version": "prune-review/v1"})
		},
		"a later format": func(_ *trial, set *unstructured.Unstructured) {
			annotations := set.GetAnnotations()
			annotations["prune-review/api-version"] = "prune-review/v9"
			set.SetAnnotations(annotations)
		},
		"another image": func(tr *trial, set *unstructured.Unstructured) {
			more := append(containersOf(set), map[string]any{"name": "more", "image": sandbox.Ref(shopAPI, tr.b)})
			_ = unstructured.SetNestedSlice(set.Object, more, "spec", "template", "spec", "containers")
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.addTask(tr.a)
			tr.run(0, "protect --confirm")
			hold := tr.List("ReplicaSet")[0].GetName()
			tr.Edit("ReplicaSet", "prune-review/"+hold, func(set *unstructured.Unstructured) { damage(tr, set) })
			tr.run(0, "protect --confirm").says(hold)
			tr.Remove("Task", "ci/lint")
			tr.run(0, "protect --confirm --release")
			tr.run(0, "images --confirm").says(hold).kept(tr.a)
			tr.run(0, "protect --confirm --release "+hold).holds()
		})
	}
}

func TestHoldsInANamespaceThatIsNotTrustedAreWorkloads(t *testing.T) {
	tr := newTrial(t)
	tr.AddYAML(trustedNamespace)
	tr.addTask(tr.a)
	tr.run(0, "protect --confirm")
	tr.Remove("Task", "ci/lint")
	tr.Edit("Namespace", "prune-review", func(namespace *unstructured.Unstructured) { namespace.SetLabels(nil) })
	tr.run(1, "protect --confirm").says("prune-review/state").holds(tr.a)
	tr.run(1, "images --protect --confirm").says("prune-review/state").kept(tr.a, tr.b)
	tr.run(0, "images --confirm").kept(tr.a).gone(tr.b)
}

func TestWhatIsInTheTrashIsNotHeldForThePolicy(t *testing.T) {
	tr := newTrial(t)
	listed := tr.Revisions(shopAPI + ":latest")[:3]
	tr.run(0, "images --trash=7d --confirm")
	tr.run(0, "protect --keep-younger-than=90d --exclude=* -o csv").says(listed...)
	if strings.Contains(tr.out, tr.a) || strings.Contains(tr.out, tr.b) {
		t.Errorf("it holds the trash:\n%s", tr.out)
	}
}

// Another run may add a hold until this one has the Lease.
func TestProtectReadsOnlyOnceItHasTheLease(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, "protect --confirm")
	requests := tr.server.Requests()
	firstList := slices.IndexFunc(requests, func(r sandbox.Request) bool { return r.Access.Resource == "pods" || r.Access.Resource == "replicasets" })
	if taken := slices.IndexFunc(requests, func(r sandbox.Request) bool { return r.Access.Resource == "leases" && r.Access.Verb == "create" }); taken < 0 || firstList < taken {
		t.Errorf("request %d lists users, and request %d takes the Lease", firstList, taken)
	}
}
