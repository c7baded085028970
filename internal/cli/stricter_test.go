package cli

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestAPolicyRaisedAfterSignOffHolds(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", emptyPolicy+"keepTagRevisions: 3\n")
	tr.write("plan.yaml", tr.run(0, "images -o yaml --policy policy.yaml").out)
	tr.write("policy.yaml", emptyPolicy+"keepTagRevisions: 4\n")
	tr.run(0, "apply plan.yaml --confirm").says("policy.yaml has come to keep it").kept(tr.b).gone(tr.a)
}

func TestAPolicyRaisedDuringARunPutsBack(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", emptyPolicy)
	raise := sync.OnceFunc(func() { tr.write("policy.yaml", emptyPolicy+"keepTagRevisions: 4\n") })
	tr.server.Hook(func(r sandbox.Request) int {
		if editsAStream(r) {
			raise()
		}
		return 0
	})
	tr.run(0, "images --confirm --policy policy.yaml").kept(tr.b).gone(tr.a)
}

func TestAKindThatThePolicyStopsSkippingDuringARunIsRead(t *testing.T) {
	tr := newTrial(t)
	tr.Workload("CronJob", "ops/fix", sandbox.Ref(shopAPI, tr.a))
	tr.write("policy.yaml", emptyPolicy+"skipKinds: [cronjobs.batch]\n")
	relent := sync.OnceFunc(func() { tr.write("policy.yaml", emptyPolicy) })
	tr.server.Hook(func(r sandbox.Request) int {
		if r.Method == http.MethodDelete && strings.HasPrefix(r.Path, "/admin/") {
			relent()
		}
		return 0
	})
	tr.run(0, "images --confirm --policy policy.yaml").kept(tr.a).gone(tr.b)
}

func TestStricterFlagsHoldAtApply(t *testing.T) {
	for _, flag := range []string{"--keep-tags 1", "--keep-tags-younger-than 3d", "--keep-younger-than 3d"} {
		t.Run(flag, func(t *testing.T) {
			tr := newTrial(t)
			commit := tr.Push(shopAPI+":commit-1", sandbox.Image{Age: 48 * time.Hour})
			tr.write("plan.json", tr.run(0, "images -o json --prune-tags commit-* --keep-tags 0").out)
			tr.run(0, "apply plan.json --confirm "+flag).kept(commit).gone(tr.a)
		})
	}
}

func TestAKeepFlagThatCannotHoldAtApplyIsRefused(t *testing.T) {
	tr := newTrial(t)
	tr.write("size.json", tr.run(0, "images -o json --prune-over-size-limit").out)
	tr.run(1, "apply size.json --confirm --keep-tag-revisions 9").says("--prune-over-size-limit")
	tr.write("plan.json", tr.run(0, "images -o json").out)
	tr.run(1, "apply plan.json --confirm --keep-tags 9").says("no rule").untouched()
}

func TestAFlagThatOverrulesAStricterPolicyIsNamed(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", emptyPolicy+"keepTagRevisions: 5\nkeepYoungerThan: 2h\n")
	tr.run(0, "images --policy policy.yaml --keep-tag-revisions 3 --keep-younger-than 1h").says("file's keepTagRevisions: 5", "file's keepYoungerThan: 2h")
}

func TestAStricterWordAfterUntagOnlyKeepsTheImage(t *testing.T) {
	for name, c := range map[string]struct{ edit, flag string }{
		"in the file": {edit: "keepTagRevisions: 4\n"},
		"as a flag":   {flag: "--keep-tag-revisions 4"},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			tr.write("policy.yaml", emptyPolicy)
			tr.write("plan.json", tr.run(0, "images -o json --policy policy.yaml").out)
			tr.run(0, "apply plan.json --confirm --untag-only")
			tr.write("policy.yaml", emptyPolicy+c.edit)
			if tr.run(0, "apply plan.json --confirm "+c.flag).gone(tr.a); !tr.HasImage(tr.b) {
				t.Error("the image that the later word keeps was deleted")
			}
		})
	}
}
