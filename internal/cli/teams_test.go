package cli

import (
	"fmt"
	"strings"
	"testing"

	imagev1 "github.com/openshift/api/image/v1"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

const policyHeader = "apiVersion: prune-review/v1\nkind: Policy\n"

func (tr *trial) annotate(keep string) {
	tr.EditStream(shopAPI, func(s *imagev1.ImageStream) { s.Annotations = map[string]string{model.KeepAnnotation: keep} })
}

func TestATeamPinHoldsUnlessThePolicyIgnoresIt(t *testing.T) {
	tr := newTrial(t)
	tr.annotate(tr.a + " # reproduces a bug")
	tr.run(0, "snapshot saved.json")
	tr.run(0, "images --from=saved.json -o table").says("reproduces a bug")
	tr.write("policy.yaml", policyHeader+"teamPins: false\n")
	tr.write("plan.json", tr.run(0, "images --policy=policy.yaml -o json").out)
	tr.write("policy.yaml", policyHeader+"teamPins: true\n")
	tr.run(0, "apply plan.json --confirm").kept(tr.a).gone(tr.b)
	tr.write("policy.yaml", policyHeader+"teamPins: false\n")
	tr.run(0, "images --policy=policy.yaml --confirm").gone(tr.a)
}

func TestATeamPinThatArrivesDuringTheEditHolds(t *testing.T) {
	for name, keep := range map[string]func(*trial) string{"a digest": func(tr *trial) string { return tr.a }, "a typo": func(*trial) string { return "v[" }} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			annotated := false
			tr.server.Hook(func(r sandbox.Request) int {
				if r.Access.Verb == "update" && r.Access.Resource == "imagestreams" && !annotated {
					annotated = true
					tr.annotate(keep(tr))
				}
				return 0
			})
			tr.run(0, "images --confirm").kept(tr.a)
			if !annotated || !strings.Contains(tr.out+tr.errOut, "pinned") {
				t.Errorf("the run does not say that it spared a pinned revision:\n%s%s", tr.out, tr.errOut)
			}
		})
	}
}

// asTeam logs in as a user who may read the workloads and streams of shop, and nothing else.
func (tr *trial) asTeam() {
	token := tr.server.AddUser("dev", func(a sandbox.Access) bool { return a.Namespace == "shop" && a.Resource != "podtemplates" })
	if err := tr.server.WriteKubeconfig("team.kubeconfig", token); err != nil {
		tr.t.Fatal(err)
	}
	tr.t.Setenv("KUBECONFIG", "team.kubeconfig")
}

func TestATeamReviewsItsOwnNamespace(t *testing.T) {
	tr := newTrial(t)
	tr.Workload("Deployment", "shop/api", sandbox.Ref(shopAPI, tr.a))
	tr.History("blog/web:latest", 5)
	tr.asTeam()
	tr.run(0, "images --only-namespace=shop").says("Deleting image "+tr.b, "other namespaces were not checked", "may not list them: podtemplates")
	if strings.Contains(tr.out, tr.a) || strings.Contains(tr.out, "blog") {
		t.Errorf("it would delete too much:\n%s", tr.out)
	}
	for _, r := range tr.server.Requests() {
		if a := r.Access; a.Resource != "" && a.Namespace != "shop" && !strings.HasSuffix(a.Resource, "reviews") && a.Resource != "users" {
			t.Errorf("it read %s", r.Path)
		}
	}
	tr.run(0, "images --only-namespace=shop -o json").says(fmt.Sprintf(`"freedBytes":%d`, sandbox.LayerSize))
	tr.run(1, "images").says("--only-namespace")
	tr.run(1, "images --only-namespace=blog").says("forbidden for dev")
}

func TestOneNamespaceCannotDelete(t *testing.T) {
	tr := newTrial(t)
	tr.run(1, "images --only-namespace=shop --confirm").says("cannot delete")
	tr.run(1, "images --only-namespace=shop/api").says("not the name of a namespace")
	tr.run(0, "images --only-namespace=shpo").says("shpo has no image streams")
	tr.untouched()
}

func TestAPinOnTheStreamJoinsTheTeamsOwn(t *testing.T) {
	tr := newTrial(t)
	tr.annotate(tr.a + " # ours")
	a := &app{tuning: quickTuning()}
	s, err := a.open(new(flags.Review).Options)
	if err != nil {
		t.Fatal(err)
	}
	if a.screenOf(tr.ctx, s, &flags.Run{ReadOnly: true}).PinOnStream != nil {
		t.Error("a read-only screen can write to a stream")
	}
	if err := a.screenOf(tr.ctx, s, &flags.Run{}).PinOnStream(tr.ctx, model.Pin{Ref: shopAPI + "@" + tr.b, Reason: "see, a:b # c\nd e"}); err != nil {
		t.Fatal(err)
	}
	tr.run(0, "images -o table").says("ours", "see, a:b #c d e")
	tr.run(0, "images --confirm").kept(tr.a, tr.b)
}

func TestATeamPinReachesItsOwnTrashOnly(t *testing.T) {
	tr := newTrial(t)
	tr.History("blog/web:latest", 1)
	tr.run(0, "images --trash=7d --confirm")
	tr.annotate(tr.a)
	tr.EditStream("blog/web", func(s *imagev1.ImageStream) { s.Annotations = map[string]string{model.KeepAnnotation: tr.b} })
	tr.run(0, "trash empty --confirm").gone(tr.b)
	tr.run(0, "images --confirm").kept(tr.a)
}
