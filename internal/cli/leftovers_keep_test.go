package cli

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func (u *upgradeTrial) expectOutput(args []string, parts ...string) {
	u.t.Helper()
	out, errOut := u.run(exitOK, args...)
	for _, part := range parts {
		if !strings.Contains(out+errOut, part) {
			u.t.Errorf("%q is not in:\n%s%s", part, out, errOut)
		}
	}
}

func TestLeftoversThatHoldImages(t *testing.T) {
	const stream = "{apiVersion: image.openshift.io/v1, kind: ImageStream, metadata: {name: api, namespace: shop}}"
	for name, manifest := range map[string]string{
		"stream":     stream,
		"old stream": "{apiVersion: v1, kind: ImageStream, metadata: {name: api, namespace: shop}}",
		"tag":        "{apiVersion: image.openshift.io/v1, kind: ImageStreamTag, metadata: {name: 'api:latest', namespace: shop}}",
		"project":    "{apiVersion: project.openshift.io/v1, kind: Project, metadata: {name: shop}}",
	} {
		t.Run(name, func(t *testing.T) {
			u, args := smallUpgrade(t, "")
			u.AddYAML("{apiVersion: v1, kind: Namespace, metadata: {name: shop}}")
			u.History("shop/api:latest", 1)
			u.file("old.yaml", manifest)
			u.expectOutput(append(args, "--confirm"), "which the backup cannot bring back", "deleted 0 objects")
			u.AddYAML("{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: far}, spec: {containers: [{image: " + sandbox.InternalHost + "/shop/api}]}}")
			u.expectOutput(append(args, "--confirm"), "used by pod/p in far")
			u.untouched()
		})
	}
}

func TestLeftoversOfAnyKindThatOwnAMountedSecret(t *testing.T) {
	for _, kind := range []string{"Service", "ConfigMap", "LimitRange"} {
		u, args := smallUpgrade(t, manifestOf(kind, "web"))
		subject := strings.ToLower(kind) + "/web in op"
		u.AddYAML(manifestOf("Secret", "tls", u.ownedBy("v1", kind, "op/web")))
		u.expect(map[string]string{subject: "delete"}, args...)
		u.AddYAML("{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: op}, spec: {volumes: [{secret: {secretName: tls}}]}}")
		u.expect(map[string]string{subject: "keep holds-release"}, args...)
	}
}

func TestALeftoverServiceWhoseCertificateCannotBeListed(t *testing.T) {
	u, args := smallUpgrade(t, manifestOf("Service", "plain")+
		manifestOf("Service", "web", "annotations: {service.beta.openshift.io/serving-cert-secret-name: tls}"))
	u.server.Hook(func(r sandbox.Request) int { return map[bool]int{true: http.StatusForbidden}[r.Lists("secrets")] })
	u.expect(map[string]string{"service/plain in op": "delete", "service/web in op": "keep unknown"}, args...)
}

func TestLeftoversOfAnInstallerSet(t *testing.T) {
	const set = `{apiVersion: operator.tekton.dev/v1alpha1, kind: TektonInstallerSet, metadata: {name: old, %s},
  spec: {manifests: [{apiVersion: v1, kind: %s, metadata: {name: unowned, namespace: op}}]}}`
	u, args := smallUpgrade(t, manifestOf("ConfigMap", "unowned"))
	args = append(args[:2:2], "--old-owner", "TektonInstallerSet/old")
	u.Define("operator.tekton.dev/v1alpha1", "TektonInstallerSet", sandbox.ClusterWide)
	u.AddYAML(fmt.Sprintf(set, "", "ConfigMap"))
	u.expect(map[string]string{"configmap/unowned in op": "delete"}, args...)
	u.expectOutput(args, "it was in TektonInstallerSet old", "tektoninstallerset/old still exists")

	u.AddYAML(fmt.Sprintf(set, "deletionTimestamp: '2020-01-01T00:00:00Z'", "ConfigMap"))
	if out, errOut := u.run(exitOK, args...); strings.Contains(out+errOut, "still exists") {
		t.Errorf("a terminating set creates nothing: %s", errOut)
	}
	u.AddYAML(fmt.Sprintf(set, "", "''"))
	if _, errOut := u.run(exitError, args...); !strings.Contains(errOut, "spec.manifests[0]") {
		t.Errorf("the damaged manifest is not named: %s", errOut)
	}
}

func TestATerminatingLeftoverIsCalledSo(t *testing.T) {
	const terminating = "deletionTimestamp: '2020-01-01T00:00:00Z', finalizers: [acme.example/x]"
	u, args := smallUpgrade(t, manifestOf("ConfigMap", "old"))
	u.AddYAML(manifestOf("ConfigMap", "old", terminating) + manifestOf("Service", "new", terminating))
	u.expect(map[string]string{"configmap/old in op": "delete terminating"}, args...)
	u.expectOutput(args, "waits for acme.example/x", "the new side's service/new in op is terminating")
}

func TestABackupOfLeftoversSaysWhatItLacks(t *testing.T) {
	u, args := smallUpgrade(t, manifestOf("ConfigMap", "old"))
	u.expectOutput(append(args, "--confirm"), "without their images, data or what they owned")
	backups, _ := filepath.Glob("*-leftovers.yaml")
	if backup, err := os.ReadFile(backups[0]); err != nil || !strings.Contains(string(backup), "# It does not bring back") {
		t.Errorf("%v\n%s", err, backup)
	}
}
