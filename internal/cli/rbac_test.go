package cli

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func printedRole(t *testing.T, args ...string) (out, errOut string, status int) {
	c := sandbox.New(time.Now())
	c.Define("imageregistry.operator.openshift.io/v1", "ImagePruner", sandbox.ClusterWide)
	server := sandbox.Serve(t, c, sandbox.Options{})
	var stdout, stderr strings.Builder
	status = (&app{name: "prune-review", out: &stdout, errOut: &stderr}).run(t.Context(), append([]string{"rbac", "--kubeconfig", server.Kubeconfig}, args...))
	if writes := server.Writes(); len(writes) > 0 {
		t.Errorf("it wrote: %v", writes)
	}
	return stdout.String(), stderr.String(), status
}

func TestRBACCanPrintTheShippedRole(t *testing.T) {
	shipped, err := os.ReadFile("../../deploy/rbac.yaml")
	if err != nil {
		t.Fatal(err)
	}
	out, errOut, _ := printedRole(t, "--service-account=prune-review/pruner", "--trash", "--protect")
	const start = "apiVersion: rbac."
	role := string(shipped[bytes.Index(shipped, []byte(start)):])
	if diff := cmp.Diff(strings.ReplaceAll(role, "\r\n", "\n"), out[strings.Index(out, start):]); diff != "" {
		t.Errorf("deploy/rbac.yaml (-shipped +printed):\n%s%s", diff, errOut)
	}
}

func TestRegistryRightsStayInItsNamespace(t *testing.T) {
	out, _, _ := printedRole(t, "--user=corp/alice", "--port-forward", "--restart-registry")
	var got []string
	for document := range strings.SplitSeq(out, "---\n") {
		var object struct {
			rbacv1.RoleBinding
			Rules []rbacv1.PolicyRule
		}
		if err := yaml.UnmarshalStrict([]byte(document), &object); err != nil {
			t.Fatal(err)
		}
		got = append(got, object.Kind+" "+object.Namespace+"/"+object.Name)
		if wide := strings.Contains(document, "portforward") || strings.Contains(document, "eviction"); wide != (object.Kind == "Role") {
			t.Errorf("the registry's rights belong in the Role alone:\n%s", document)
		}
		if object.Rules == nil && (object.Subjects[0].Name != "corp/alice" || object.RoleRef.Name != object.Name) {
			t.Errorf("a wrong binding:\n%s", document)
		}
	}
	want := []string{
		"ClusterRole /prune-review:corp-alice", "ClusterRoleBinding /prune-review:corp-alice",
		"Role openshift-image-registry/prune-review:corp-alice", "RoleBinding openshift-image-registry/prune-review:corp-alice",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRoleFlags(t *testing.T) {
	plain, note, _ := printedRole(t)
	if !strings.Contains(note, "--user") {
		t.Errorf("it does not say that the role is unbound: %q", note)
	}
	for flag, word := range map[string]string{
		"--helm": "- secrets", "--pause-pushes": "- patch", "--restart-registry": "pods/eviction", "--restore": "imagestreams/layers", "--remove-tags": "- imagestreams\n  verbs:\n  - update",
		"--scan=workloads": "controllerrevisions", "--skip-kind=podtemplates": "podtemplates", "--trash": "kind: Namespace", "--protect": "- replicasets\n  verbs:\n  - get",
	} {
		if out, _, status := printedRole(t, flag); status != 0 || strings.Contains(out, word) == strings.Contains(plain, word) {
			t.Errorf("%s makes no difference to %q:\n%s", flag, word, out)
		}
	}
	for _, args := range [][]string{{"--service-account=pruner"}, {"--service-account=a/b", "--user=c"}, {"--scan=some"}} {
		flag, _, _ := strings.Cut(args[0], "=")
		if out, errOut, status := printedRole(t, args...); status != 1 || out != "" || !strings.Contains(errOut, flag) {
			t.Errorf("%v: exit status %d, %q", args, status, errOut)
		}
	}
}
