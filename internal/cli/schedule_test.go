package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/sandbox"
)

const scheduleLine = "schedule --policy=policy.yaml --image=registry.example/prune-review:1"

// printed decodes the last printed document that has the text.
func printed[T any](tr *trial, having string) (object T) {
	tr.t.Helper()
	for _, document := range slices.Backward(strings.Split(tr.out, "\n---\n")) {
		if strings.Contains(document, having) {
			if err := yaml.UnmarshalStrict([]byte(document+"\n"), &object); err != nil {
				tr.t.Fatal(err)
			}
			return object
		}
	}
	tr.t.Fatalf("nothing has %q:\n%s", having, tr.out)
	return object
}

func jobArgs(tr *trial) []string {
	return printed[batchv1.CronJob](tr, "kind: CronJob").Spec.JobTemplate.Spec.Template.Spec.Containers[0].Args
}

// The policy's ConfigMap is not shipped: kustomize makes it from the file.
func TestDeployIsTheOutputOfSchedule(t *testing.T) {
	deploy, err := filepath.Abs("../../deploy")
	if err != nil {
		t.Fatal(err)
	}
	tr := newTrial(t)
	tr.Define("imageregistry.operator.openshift.io/v1", "ImagePruner", sandbox.ClusterWide)
	tr.runArgs(0, []string{"schedule", "--policy", filepath.Join(deploy, "policy.yaml"), "--image=prune-review", "--trash=7d", "--protect"})
	documents := map[string][]string{}
	for document := range strings.SplitSeq(tr.out, "---\n") {
		switch {
		case strings.Contains(document, "kind: CronJob"):
			documents["cronjob.yaml"] = append(documents["cronjob.yaml"], document)
		case strings.Contains(document, "apiVersion: rbac."):
			documents["rbac.yaml"] = append(documents["rbac.yaml"], document)
		case !strings.Contains(document, "policy.yaml: |"):
			documents["namespace.yaml"] = append(documents["namespace.yaml"], document)
		}
	}
	documents["rbac.yaml"][0] = "# For a stock cluster of October 2024. If yours has any other custom kind, the job refuses\n" +
		"# to delete until this file is made again, as docs/scheduling.md says.\n" + documents["rbac.yaml"][0]
	for _, name := range []string{"namespace.yaml", "rbac.yaml", "cronjob.yaml"} {
		path, want := filepath.Join(deploy, name), strings.Join(documents[name], "---\n")
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if diff := cmp.Diff(strings.ReplaceAll(tr.read(path), "\r\n", "\n"), want); diff != "" {
			t.Errorf("deploy/%s: run go test ./internal/cli -update:\n%s", name, diff)
		}
	}
}

func TestScheduleCarriesThePolicyAndOnlyTheJobConfirms(t *testing.T) {
	tr := newTrial(t)
	policy := "---\n# why: it is 'ours'\n" + policyHeader + "rules:\n  - {tags: ['commit-*'], keepTags: 10}\nskipKinds: [podtemplates]\n"
	tr.write("policy.yaml", policy)
	tr.run(0, scheduleLine)
	if got := printed[corev1.ConfigMap](tr, "name: policy\n").Data["policy.yaml"]; got != policy {
		t.Errorf("the job's policy is %q", got)
	}
	if !slices.Contains(jobArgs(tr), "--confirm=false") || strings.Contains(tr.out, "podtemplates\n") || !strings.Contains(tr.out, "- imagestreams\n  verbs:\n  - update") {
		t.Errorf("want a dry run, with the role that the policy needs:\n%s", tr.out)
	}
	tr.run(0, scheduleLine+" --confirm --protect --state-namespace=123 --abort-over=30% --skip-kind=*.example")
	want := []string{
		"images", "--confirm=true", "--summary-json", "--protect", "--state-namespace=123", "--keep-journals=30d", "--abort-over=30%",
		"--skip-kind=*.example", "--policy=policy/policy.yaml", "--certificate-authority=service-ca/service-ca.crt",
	}
	if diff := cmp.Diff(want, jobArgs(tr)); diff != "" {
		t.Error(diff)
	}
	tr.write("policy.yaml", policyHeader+"trash: 7d\n")
	tr.run(0, scheduleLine).says("- imagestreams\n  verbs:\n  - delete\n  - create")
	tr.run(0, scheduleLine+" -o json").says(`"kind": "List"`, `"kind": "CronJob"`)
	if tr.run(0, "schedule --policy=cluster --image=a/b"); strings.Contains(tr.out, "name: policy") {
		t.Errorf("it mounts a policy that it does not print:\n%s", tr.out)
	}
	if writes := tr.server.Writes(); len(writes) > 0 {
		t.Errorf("it wrote %v", writes)
	}
}

func TestScheduleRefusesWhatTheJobCouldNotRun(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", policyHeader)
	tr.write("bad.yaml", policyHeader+"keepTags: 3\n")
	for line, word := range map[string]string{
		"schedule --image=a/b": "--policy", "schedule --policy=policy.yaml": "--image", "schedule --policy=bad.yaml --image=a/b": "keepTags",
		"schedule --policy=policy.yaml --image=A::b": "pull spec", scheduleLine + " --cron=nightly": "cron", scheduleLine + " -o csv": "yaml",
	} {
		if tr.run(1, line).says(word); tr.out != "" {
			t.Errorf("%s printed %s", line, tr.out)
		}
	}
}

func TestNoManifestLabelsAStrangersProject(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", policyHeader)
	tr.AddYAML("apiVersion: v1\nkind: Namespace\nmetadata: {name: prune-review, annotations: {openshift.io/requester: mallory}}")
	tr.AddYAML("apiVersion: v1\nkind: Namespace\nmetadata: {name: earlier}")
	tr.run(1, scheduleLine).says("mallory", "--state-namespace")
	tr.run(1, "rbac --protect").says("mallory")
	if tr.run(0, "rbac"); strings.Contains(tr.out, "namespace: prune-review\n") {
		t.Errorf("it grants rights in that project:\n%s", tr.out)
	}
	tr.run(0, scheduleLine+" --state-namespace=earlier").says(`prune-review/state: "true"`)
}

func TestAJobOnAnyRegistryOnlyListsTheCluster(t *testing.T) {
	tr := newTrial(t)
	tr.write("policy.yaml", policyHeader+"pins: [{ref: 'a/b/c:v1'}]\n")
	tr.run(0, scheduleLine+" --registry=registry.example/a --age-from=built --confirm")
	fixture.Same(t, []string{"registry", "registry.example/a", "--confirm=true", "--summary-json", "--age-from=built", "--policy=policy/policy.yaml"}, jobArgs(tr))
	if strings.Contains(tr.out, "- delete") || strings.Contains(tr.out, "- update") || !strings.Contains(tr.out, "secretName: registry-login") {
		t.Errorf("want a role that only lists, and a login:\n%s", tr.out)
	}
	tr.run(1, scheduleLine+" --registry=registry.example --trash=7d")
}
