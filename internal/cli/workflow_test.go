package cli

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	imagev1 "github.com/openshift/api/image/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/model"
)

const emptyPolicy = "apiVersion: prune-review/v1\nkind: Policy\n"

func TestAnObjectionAfterSignOffHolds(t *testing.T) {
	for name, object := range map[string]func(*trial) string{
		"a pin in the plan's policy": func(tr *trial) string { tr.write("policy.yaml", pinning(tr.a)); return "" },
		"even beside another policy": func(tr *trial) string {
			tr.write("policy.yaml", pinning(tr.a))
			tr.write("b.yaml", emptyPolicy)
			return "--policy b.yaml"
		},
		"a rule in the plan's policy": func(tr *trial) string {
			tr.write("policy.yaml", emptyPolicy+"rules: [{streams: [shop], keepTagRevisions: 4}]\n")
			tr.a, tr.b = tr.b, tr.a
			return ""
		},
		"another policy's top level": func(tr *trial) string {
			tr.write("b.yaml", emptyPolicy+"keepTagRevisions: 4\n")
			tr.a, tr.b = tr.b, tr.a
			return "--policy b.yaml"
		},
		"a pin in the cluster's file": func(tr *trial) string {
			tr.write(folders.PinsFile(model.Cluster{Server: tr.server.URL}), pinning(tr.a))
			return ""
		},
		"a line in the plan's in-use": func(tr *trial) string { tr.write("edge.txt", sandbox.Ref(shopAPI, tr.a)); return "" },
		"a workload":                  func(tr *trial) string { tr.Workload("CronJob", "ops/fix", sandbox.Ref(shopAPI, tr.a)); return "" },
		"an action changed in the plan": func(tr *trial) string {
			plan := tr.read("plan.json")
			at := strings.Index(plan, tr.a)
			tr.write("plan.json", plan[:at]+strings.Replace(plan[at:], `"delete"`, `"keep"`, 1))
			return ""
		},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.write("policy.yaml", emptyPolicy)
			tr.write("edge.txt", "quay.example/a/b:1\n")
			tr.write("plan.json", tr.run(0, "images -o json --policy policy.yaml --in-use edge.txt").out)
			flags := object(tr)
			tr.run(0, "apply plan.json "+flags).says("deleted 1 image object").untouched()
			tr.run(0, "apply plan.json --confirm "+flags).kept(tr.a).gone(tr.b)
		})
	}
}

func TestAFlagThatWonOverThePolicyStillWinsAtApply(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", emptyPolicy+"keepTagRevisions: 5\n")
	tr.write("plan.json", tr.run(0, "images -o json --policy policy.yaml --keep-tag-revisions 3").out)
	tr.run(0, "apply plan.json --confirm --policy policy.yaml").gone(tr.a, tr.b)
}

func TestARuleThatShadowsPruneTagsIsNamed(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", emptyPolicy+"rules: [{keepTagRevisions: 5}]\n")
	tr.run(0, "images --policy policy.yaml --prune-tags lat* --keep-tags 0").says("does not apply to 1 tag", "deleted 0 objects")
}

func TestAPlanIsRefusedWithoutItsInputsOrItsCluster(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", emptyPolicy)
	plan := tr.run(0, "images -o yaml --policy policy.yaml").out
	tr.write("plan.yaml", plan)
	tr.write("other.yaml", strings.Replace(plan, tr.server.URL, "https://api.other.example:6443", 1))
	tr.run(1, "apply other.yaml --confirm").says("api.other.example")
	if err := os.Remove("policy.yaml"); err != nil {
		t.Fatal(err)
	}
	tr.run(1, "apply plan.yaml --confirm").says("policy.yaml", "cannot be read").untouched()
}

func TestUntagRestoreApply(t *testing.T) {
	tr := newTrial(t)
	tr.Tag(shopAPI+":old", tr.a, 48*time.Hour)
	tr.EditStream(shopAPI, func(s *imagev1.ImageStream) {
		s.Spec.Tags = []imagev1.TagReference{{
			Name: "old", Annotations: map[string]string{"note": "mine"}, From: &corev1.ObjectReference{Kind: "ImageStreamImage", Name: "api@" + tr.a},
		}}
	})
	before := tr.Revisions(shopAPI + ":latest")
	tr.write("plan.json", tr.run(0, "images -o json --prune-tags old --keep-tags 0").out)
	tr.run(0, "apply plan.json --untag-only --confirm --journal run.jsonl").says("restore ")
	hasSpec := func() bool { return strings.Contains(jsonOf(t, tr.Get("ImageStream", shopAPI)), `"note":"mine"`) }
	if len(tr.Revisions(shopAPI+":latest")) != 3 || hasSpec() {
		t.Fatal("the revisions or the spec tag are left")
	}
	pushed := tr.Push(shopAPI+":latest", sandbox.Image{})
	tr.run(0, "restore run.jsonl").says("Dry run", "would restore 3 revisions")
	tr.run(0, "restore run.jsonl --confirm").kept(tr.a, tr.b)
	if after := tr.Revisions(shopAPI + ":latest"); !slices.Equal(after, append([]string{pushed}, before...)) || !hasSpec() {
		t.Errorf("the history is %v, and the spec tag is back: %t", after, hasSpec())
	}
	tr.run(0, "restore run.jsonl --confirm").says("restored 0 revisions")
	tr.run(0, "apply plan.json --confirm").gone(tr.a, tr.b).kept(before[:3]...)
	tr.run(1, "restore run.jsonl --confirm").says("its image is gone")
}

func jsonOf(t *testing.T, object interface{ MarshalJSON() ([]byte, error) }) string {
	t.Helper()
	data, err := object.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRestoreRefusesAnImageThatLostABlob(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, "images --untag-only --confirm --journal run.jsonl")
	for _, blob := range tr.Blobs(tr.a) {
		if blob != tr.a && !slices.Contains(tr.Blobs(tr.b), blob) {
			tr.RemoveBlob(blob)
		}
	}
	tr.run(1, "restore run.jsonl --confirm").says(tr.a[7:19], "lost the blob").kept(tr.b)
}

func TestASnapshotGivesTheSamePlanAndHoldsNoSecret(t *testing.T) {
	tr := serveTrial(t, generate.Demo(time.Now(), 0))
	spec := sandbox.PodSpec("quay.example/a/b:1")
	spec.Containers[0].Env = []corev1.EnvVar{{Name: "DB", Value: "postgres://admin:hunter2@db.example/shop/orders"}}
	tr.Add(sandbox.NewWorkload("Deployment", tr.Meta("shop/db", time.Hour), spec))
	live := tr.run(0, "images").out
	tr.run(0, "snapshot s.json")
	for _, secret := range []string{"hunter2", "db.example", tr.server.Token} {
		if strings.Contains(tr.read("s.json"), secret) {
			t.Errorf("the snapshot holds %q", secret)
		}
	}
	requests := len(tr.server.Requests())
	if tr.run(0, "images --from s.json"); tr.out != live || len(tr.server.Requests()) != requests {
		t.Error("the offline review differs, or made requests")
	}
	tr.run(2, "audit --from s.json").says("at-risk", "broken", "invalid", "Next run")
}

func TestTheDemoNeverReplacesARealKubeconfig(t *testing.T) {
	tr := newTrial(t)
	const mine = "apiVersion: v1\nkind: Config\ncurrent-context: prod\n"
	tr.write("config", mine)
	if tr.run(1, "demo --serve config").says("name a new file"); tr.read("config") != mine {
		t.Error("the file was changed")
	}
}

func TestRestoreRefusesAnIndexThatLostAChild(t *testing.T) {
	tr := newTrial(t)
	child := tr.Store(shopAPI, sandbox.Image{Age: 48 * time.Hour})
	tr.Push(shopAPI+":multi", sandbox.Image{Age: 48 * time.Hour, Children: []string{child}})
	tr.run(0, "images --untag-only --confirm --journal run.jsonl --prune-tags multi --keep-tags 0")
	tr.Remove("Image", child)
	tr.run(1, "restore run.jsonl --confirm").says("lost its image "+child[7:19]).kept(tr.a, tr.b)
}

func TestASpecEntryComesBackAfterARunThatEndedBetweenTheTwoWrites(t *testing.T) {
	tr := newTrial(t)
	tr.Import(shopAPI+":vendor", "vendor.example/x/y:1", sandbox.Image{Age: 48 * time.Hour})
	hasSpec := func() bool { return strings.Contains(jsonOf(t, tr.Get("ImageStream", shopAPI)), `"DockerImage"`) }
	var down, over atomic.Bool
	tr.server.Hook(func(r sandbox.Request) int {
		if editsAStream(r) && strings.HasSuffix(r.Path, "/status") {
			down.Store(true)
		}
		if down.Load() && !over.Load() {
			return http.StatusUnauthorized
		}
		return 0
	})
	if tr.run(1, "images --confirm --prune-tags vendor --keep-tags 0"); hasSpec() {
		t.Fatal("the run ended too early to test anything")
	}
	over.Store(true)
	if tr.run(0, "images --confirm").gone(tr.a); !hasSpec() {
		t.Error("the tag stays without its spec entry")
	}
}

func TestAnAuditThatCannotReadThePrunerDoesNotPass(t *testing.T) {
	tr := serveTrial(t, generate.Demo(time.Now(), 0))
	tr.server.Hook(func(r sandbox.Request) int {
		if strings.HasSuffix(r.Path, "/imagepruners") {
			return http.StatusForbidden
		}
		return 0
	})
	tr.run(1, "audit").says("cannot tell what is at risk")
	tr.run(2, "audit --skip-kind "+session.PrunersResource).says("nothing counts as at risk")
}

func TestEveryUntaggedRevisionIsAccountedFor(t *testing.T) {
	tr := serveTrial(t, sandbox.New(time.Now()))
	history := tr.History(shopAPI+":latest", 5)
	loose := tr.Store(shopAPI, sandbox.Image{Age: 48 * time.Hour})
	tr.Remove("Image", history[0])
	tr.write("plan.json", tr.run(0, "images -o json").out)
	tr.run(0, "apply plan.json --untag-only --confirm --journal run.jsonl --summary-json").says("deleted 2 image stream tag item", `"spared":0`)
	tr.run(0, "restore run.jsonl --confirm").says("restored 1 revision", "Left out", history[0][7:19]).kept(history[1])
	if tr.Get("Image", loose) == nil {
		t.Error("--untag-only deleted an image")
	}
}

func TestAbortOverHoldsInEveryMode(t *testing.T) {
	for _, mode := range []string{"", "--prune-registry=false", "--untag-only", "-n shop"} {
		newTrial(t).run(1, "images --confirm --abort-over=1Ki "+mode).says("over --abort-over").untouched()
	}
}
