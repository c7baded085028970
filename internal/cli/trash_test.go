package cli

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	imagev1 "github.com/openshift/api/image/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/prune-review/prune-review/internal/sandbox"
)

const (
	trashRun   = "images --scan=workloads --confirm --trash=7d"
	plainRun   = "images --scan=workloads --confirm"
	emptyTrash = "trash empty --scan=workloads --confirm"
	firstShard = "prune-review/trash-00000001-0000"
	// expiringRun leaves a trash whose time is up by the next run.
	expiringRun = "images --scan=workloads --confirm --trash=1ns"
)

func (tr *trial) waiting(digests ...string) *trial {
	tr.t.Helper()
	for _, digest := range digests {
		lost := slices.ContainsFunc(tr.Blobs(digest), func(blob string) bool { return !tr.HasBlob(blob) })
		if lost || !tr.HasImage(digest) || slices.Contains(tr.Revisions(shopAPI+":latest"), digest) {
			tr.t.Errorf("%s is not waiting whole in the trash", digest)
		}
	}
	return tr
}

func (tr *trial) trashIsGone() {
	tr.t.Helper()
	for _, kind := range []string{"ConfigMap", "ImageStream", "ReplicaSet"} {
		for _, object := range tr.List(kind) {
			if strings.HasPrefix(object.GetName(), "trash-") {
				tr.t.Errorf("%s %s is left", kind, object.GetName())
			}
		}
	}
}

// expire waits until the server's clock, which gives whole seconds, has passed the last run.
func (tr *trial) expire() *trial {
	time.Sleep(1100 * time.Millisecond)
	return tr
}

func TestTheTrashGivesBackAnIndexAndAnImportedTag(t *testing.T) {
	tr := newTrial(t)
	child := tr.Store(shopAPI, sandbox.Image{Age: sandbox.Day})
	index := tr.Push(shopAPI+":rel-multi", sandbox.Image{Age: sandbox.Day, Children: []string{child}})
	tr.Import(shopAPI+":rel-imported", "quay.example/vendor/base:1", sandbox.Image{Age: sandbox.Day})
	tr.Reference(shopAPI+":rel-outside", "quay.example/vendor/other:1", sandbox.Day)
	before := tr.State()
	tr.run(0, trashRun+" --prune-tags=rel-* --keep-tags=0").says("to the trash, until").waiting(tr.a, tr.b, index, child)
	tr.run(0, plainRun).waiting(tr.a, tr.b, index, child)
	if tr.run(0, "images --scan=workloads -o csv"); strings.Contains(tr.out, "prune-review") {
		t.Errorf("the plan lists the trash's stream:\n%s", tr.out)
	}
	tr.run(0, "trash --scan=workloads").says("shop/api:rel-imported", "older than the last 3")
	tr.run(0, "trash restore shop/api").waiting(tr.a)
	tr.run(0, "trash restore shop/api --confirm").trashIsGone()
	if diff := cmp.Diff(before, tr.State()); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
}

func TestRestoreNeverDisplacesAPushOrFillsAnotherStream(t *testing.T) {
	tr := newTrial(t)
	old := tr.Push(shopAPI+":rel-1", sandbox.Image{Age: sandbox.Day})
	tr.run(0, trashRun+" --prune-tags=rel-* --keep-tags=0")
	pushed := tr.Push(shopAPI+":rel-1", sandbox.Image{})
	tr.run(1, "trash restore shop/api:rel-1 shop/api:slip --confirm").says("shop/api:slip matches nothing")
	tr.run(0, "trash restore */*:rel-? --confirm").waiting(tr.a)
	if got := tr.Revisions(shopAPI + ":rel-1"); !slices.Equal(got, []string{pushed, old}) {
		t.Errorf("the tag lists %v", got)
	}
	tr.Remove("ImageStream", shopAPI)
	tr.Push(shopAPI+":latest", sandbox.Image{})
	tr.run(1, "trash restore shop/api --confirm").says("its stream was deleted").waiting(tr.a, tr.b)
}

func TestExpiryKeepsToThePlansScope(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, expiringRun).expire()
	for _, flag := range []string{"-n shop", "--untag-only", "--prune-registry=false", "--exclude=shop/api", "--include=other"} {
		tr.run(0, plainRun+" "+flag).waiting(tr.a, tr.b)
	}
	tr.run(0, "images --scan=workloads -o json").says("trash-expired")
	tr.run(0, trashRun+" --include=shop").gone(tr.a, tr.b).trashIsGone()
}

func TestWhatIsNamedComesBackInsteadOfExpiring(t *testing.T) {
	for name, need := range map[string]func(tr *trial) (flags string){
		"a workload":   func(tr *trial) string { tr.Workload("Deployment", "shop/late", sandbox.Ref(shopAPI, tr.a)); return "" },
		"a pin":        func(tr *trial) string { tr.write("pins.yaml", pinning(tr.a)); return " --policy=pins.yaml" },
		"a listed use": func(tr *trial) string { tr.write("used.txt", sandbox.Ref(shopAPI, tr.a)); return " --in-use=used.txt" },
		"a team's pin": func(tr *trial) string {
			tr.EditStream(shopAPI, func(s *imagev1.ImageStream) { s.Annotations = map[string]string{"prune-review/keep": tr.a} })
			return ""
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.run(0, trashRun)
			tr.run(0, emptyTrash+need(tr)).says("put back shop/api:latest@").kept(tr.a).gone(tr.b).trashIsGone()
		})
	}
}

func TestAnOldRevisionDoesNotComeBackAsItsTag(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, trashRun)
	tr.EditStream(shopAPI, func(s *imagev1.ImageStream) { s.Status.Tags = nil })
	tr.Workload("Deployment", "shop/late", "registry.example/shop/api:latest")
	tr.run(0, plainRun).waiting(tr.a, tr.b)
}

func TestEmptyDeletesOnlyWhatItNames(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, trashRun)
	loose := tr.Store(shopAPI, sandbox.Image{Age: sandbox.Day})
	tr.run(0, emptyTrash+" "+tr.a[7:19]).gone(tr.a).waiting(tr.b, loose)
	tr.run(0, trashRun).waiting(tr.b, loose)
	tr.run(0, "trash --scan=workloads -o json")
	var list struct{ Entries []struct{ FreesBytes int64 } }
	if err := json.Unmarshal([]byte(tr.out), &list); err != nil || len(list.Entries) != 2 || list.Entries[0].FreesBytes < sandbox.LayerSize {
		t.Errorf("want the revision and the untagged image, with their bytes: %v\n%s", err, tr.out)
	}
	tr.run(0, emptyTrash).gone(tr.b, loose).trashIsGone()
}

func TestATrashThatIsNotSoundHoldsItsImages(t *testing.T) {
	set := func(value string, path ...string) func(*unstructured.Unstructured) {
		return func(o *unstructured.Unstructured) { _ = unstructured.SetNestedField(o.Object, value, path...) }
	}
	for word, spoil := range map[string]func(*trial){
		"damaged or edited": func(tr *trial) { tr.Edit("ConfigMap", firstShard, set("AAAA", "binaryData", "items.json.gz")) },
		"prune-review/v9":   func(tr *trial) { tr.Edit("ConfigMap", firstShard, set("prune-review/v9", "data", "apiVersion")) },
		"is missing":        func(tr *trial) { tr.Remove("ConfigMap", firstShard) },
		"that it lacks":     func(tr *trial) { tr.Tag(firstShard+":extra", tr.Revisions(shopAPI + ":latest")[0], sandbox.Day) },
		"lacks the label": func(tr *trial) {
			tr.Edit("Namespace", "prune-review", set("no", "metadata", "labels", "prune-review/state"))
		},
	} {
		t.Run(word, func(t *testing.T) {
			tr := newTrial(t)
			tr.run(0, expiringRun).expire()
			spoil(tr)
			tr.Remove("ReplicaSet", firstShard) // so that only the lock on the namespace's streams is left
			tr.run(0, plainRun+" --prune-tags=* --keep-tags=0 --keep-younger-than=0s --exclude=shop/none").says(word).waiting(tr.a, tr.b)
			tr.run(1, "trash restore shop/api --confirm").waiting(tr.a, tr.b)
		})
	}
}

func TestARunRepairsTheTrashsStreamAndHold(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, trashRun)
	tr.Remove("ImageStream", firstShard)
	tr.Remove("ReplicaSet", firstShard)
	tr.run(0, plainRun).waiting(tr.a, tr.b)
	if tr.WhyUnpullable(firstShard, tr.a) != "" || tr.Get("ReplicaSet", firstShard) == nil {
		t.Error("oc would now delete the trash")
	}
}

func TestNothingIsRemovedThatTheTrashHasNotTaken(t *testing.T) {
	for _, resource := range []string{"configmaps", "replicasets", "imagestreams"} {
		tr := newTrial(t)
		tr.server.Hook(func(r sandbox.Request) int {
			if r.Writes() && r.Access.Namespace == "prune-review" && r.Access.Resource == resource {
				return http.StatusForbidden
			}
			return 0
		})
		tr.run(1, trashRun).says("nothing was removed").kept(tr.a, tr.b)
	}
	tr := newTrial(t)
	reads := 0
	tr.server.Hook(func(r sandbox.Request) int {
		if r.Access.Resource == "imagestreams" && r.Access.Name == "api" {
			if reads++; reads == 1 {
				return http.StatusForbidden
			}
		}
		return 0
	})
	tr.run(1, trashRun).says("not moved to the trash").kept(tr.a, tr.b)
}

func TestATrashThatCannotBeWrittenStopsOnlyItsOwnExpiry(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, expiringRun).expire()
	loose := tr.Store(shopAPI, sandbox.Image{Age: sandbox.Day})
	tr.server.Hook(func(r sandbox.Request) int {
		if r.Writes() && r.Access.Namespace == "prune-review" && r.Access.Resource == "imagestreams" {
			return http.StatusForbidden
		}
		return 0
	})
	tr.run(1, plainRun).says("nothing more leaves the trash").waiting(tr.a, tr.b).gone(loose)
}

func TestTheTrashOfAPolicyAndOfAPlan(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", "apiVersion: prune-review/v1\nkind: Policy\ntrash: 7d\n")
	tr.write("plan.json", tr.run(0, "images --scan=workloads --policy=policy.yaml -o json").out)
	tr.write("policy.yaml", "apiVersion: prune-review/v1\nkind: Policy\n")
	tr.run(0, "apply plan.json --scan=workloads --trash=0s --confirm").waiting(tr.a, tr.b)
	tr.run(1, "images --trash=-1h").says("--trash must be")
}

func TestAStrangersNamespaceIsRefusedWithoutAdviceToLabelIt(t *testing.T) {
	for owner, objects := range map[string]string{
		"a project of mallory":  `{apiVersion: v1, kind: Namespace, metadata: {name: prune-review, annotations: {openshift.io/requester: mallory}}}`,
		"already holds records": "{apiVersion: v1, kind: Namespace, metadata: {name: prune-review}}\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: x, namespace: prune-review, labels: {prune-review/record: trash}}}",
	} {
		tr := newTrial(t)
		tr.AddYAML(objects)
		if tr.run(1, trashRun).says(owner, "--state-namespace").untouched(); strings.Contains(tr.errOut, "oc label") {
			t.Errorf("it advises the label:\n%s", tr.errOut)
		}
		tr.run(0, trashRun+" --state-namespace=ours").waiting(tr.a)
		tr.run(0, plainRun).waiting(tr.a)
		tr.run(0, "trash restore shop/api --state-namespace=ours --confirm").kept(tr.a, tr.b)
	}
}

func TestRestoreFromAJournalTakesRefs(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, plainRun+" --untag-only --journal=run.jsonl")
	tr.run(1, "restore run.jsonl shop/web --confirm").says("matches nothing")
	tr.run(0, "restore run.jsonl shop/api@"+tr.b+" --confirm").kept(tr.b).waiting(tr.a)
}
