package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
	"github.com/prune-review/prune-review/model"
)

// upgradeTrial runs the command leftovers, against a server with short pages.
type upgradeTrial struct{ *trial }

func newUpgradeTrial(t *testing.T, cluster *sandbox.Cluster) *upgradeTrial {
	return &upgradeTrial{serveTrialWith(t, cluster, sandbox.Options{PageSize: 7})}
}

func (u *upgradeTrial) file(name, text string) string {
	u.write(name, text)
	return name
}

func (u *upgradeTrial) run(status int, args ...string) (stdout, stderr string) {
	u.t.Helper()
	u.runArgs(status, slices.Concat([]string{"leftovers", "--backup", "."}, args))
	return u.out, u.errOut
}

// expect compares "verdict first-rule" by subject.
func (u *upgradeTrial) expect(want map[string]string, args ...string) {
	u.t.Helper()
	out, _ := u.run(exitOK, append(args, "-o", "json")...)
	var report model.Report
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		u.t.Fatal(err)
	}
	got := map[string]string{}
	for _, finding := range report.Findings {
		got[finding.Subject] = strings.TrimSuffix(fmt.Sprintf("%s %s", finding.Verdict, finding.Reasons[0].Rule), " removed-from-release")
	}
	if diff := cmp.Diff(want, got); diff != "" {
		u.t.Error(diff)
	}
}

// manifestOf returns a core object in the namespace op, with more metadata.
func manifestOf(kind, name string, metadata ...string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: %s, metadata: {name: %s, namespace: op, %s}}\n", kind, name, strings.Join(metadata, ", "))
}

// smallUpgrade installs both sides, and returns the flags that name them.
func smallUpgrade(t *testing.T, dropped string) (*upgradeTrial, []string) {
	u, released := newUpgradeTrial(t, sandbox.New(time.Now())), manifestOf("Service", "new")
	u.AddYAML(dropped + released)
	return u, []string{"--new", u.file("new.yaml", released), "--old", u.file("old.yaml", dropped)}
}

func (u *upgradeTrial) ownedBy(apiVersion, kind, name string) string {
	owner := u.Get(kind, name)
	return fmt.Sprintf("ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: %q, controller: true}]", apiVersion, kind, owner.GetName(), owner.GetUID())
}

func TestLeftoversOfTheDemo(t *testing.T) {
	cluster, oldRelease, newRelease := generate.Upgrade(time.Now())
	u := newUpgradeTrial(t, cluster)
	u.server.SetDown(generate.UpgradeDownGroup, true)
	args := []string{"--old", u.file("old.yaml", oldRelease), "--new", u.file("new.yaml", newRelease)}
	want := map[string]string{
		"validatingwebhookconfiguration/conveyor": "delete", "service/webhook in conveyor": "delete", "deployment/webhook in conveyor": "delete",
		"poddisruptionbudget/webhook in conveyor": "delete", "secret/webhook-tls in conveyor": "delete", "job/migrate-1-4 in conveyor": "gone",
		"meter/throughput in conveyor": "keep unknown", "namespace/openshift-monitoring": "keep system", "namespace/conveyor": "keep holds-release",
		"secret/signing-key in conveyor": "keep keep-marker", "persistentvolumeclaim/cache in conveyor": "keep holds-data",
		"customresourcedefinition/belts.conveyor.example": "keep holds-data", "configmap/dashboards in conveyor": "keep other-owner",
		"configmap/ca-bundle in conveyor": "keep in-use", "clusterrole/conveyor-view": "keep in-use", "ingress/console in conveyor": "keep diverged",
	}
	u.expect(want, args...)
	u.untouched()

	out, errOut := u.run(exitError, append(args, "--confirm")...)
	if !strings.Contains(errOut, "1 leftover could not be judged") {
		t.Errorf("it does not say what it left: %s", errOut)
	}
	var order []string
	for _, write := range u.server.Writes() {
		order = append(order, write.Access.Resource)
		for _, part := range []string{`"uid"`, `"resourceVersion"`, `"Background"`} {
			if !bytes.Contains(write.Body, []byte(part)) {
				t.Errorf("%s lacks %s", write, part)
			}
		}
	}
	if len(order) != 5 || !slices.Equal(order[:3], []string{"validatingwebhookconfigurations", "services", "deployments"}) {
		t.Errorf("deleted in the order %v", order)
	}
	backups, _ := filepath.Glob("*-leftovers.yaml")
	backup, err := os.ReadFile(backups[0])
	const secret = "bm90IGEgcmVhbCBrZXk="
	if err != nil || !bytes.Contains(backup, []byte(secret)) || strings.Contains(out+errOut, secret) {
		t.Errorf("a Secret's data must be in the backup alone: %v\n%s", err, backup)
	}
	if len(cluster.List("PodDisruptionBudget")) > 0 {
		t.Error("the budget is left")
	}
	cluster.AddYAML(string(backup))
	u.expect(want, args...)
}

func TestLeftoversOfAnOwner(t *testing.T) {
	u, args := smallUpgrade(t, manifestOf("ConfigMap", "stranger"))
	u.Define("acme.example/v1", "InstallerSet", sandbox.ClusterWide)
	u.AddYAML("{apiVersion: acme.example/v1, kind: InstallerSet, metadata: {name: old}}")
	owned := u.ownedBy("acme.example/v1", "InstallerSet", "old")
	u.AddYAML(manifestOf("ConfigMap", "dropped", owned) + manifestOf("Service", "new", owned))
	for _, name := range []string{"InstallerSet/old", "installersets.acme.example/old"} {
		u.expect(map[string]string{"configmap/dropped in op": "delete"}, append(args[:2:2], "--old-owner", name)...)
	}
}

func TestLeftoversThatOwnWhatIsNeeded(t *testing.T) {
	const widgets = "---\n{apiVersion: acme.example/v1, kind: Widget, metadata: {name: %s, namespace: op}}\n"
	u, args := smallUpgrade(t, "")
	u.Define("acme.example/v1", "Widget", sandbox.Namespaced)
	dropped := fmt.Sprintf(widgets+widgets+widgets, "store", "issuer", "idle")
	u.AddYAML(dropped)
	u.file("old.yaml", dropped)
	u.AddYAML(manifestOf("ConfigMap", "between", u.ownedBy("acme.example/v1", "Widget", "op/store")))
	u.AddYAML(manifestOf("PersistentVolumeClaim", "data", u.ownedBy("v1", "ConfigMap", "op/between")) +
		manifestOf("Secret", "tls", u.ownedBy("acme.example/v1", "Widget", "op/issuer")) +
		manifestOf("Secret", "unused", u.ownedBy("acme.example/v1", "Widget", "op/idle")) +
		"---\n{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: shop, namespace: op}, spec: {tls: [{secretName: tls}]}}")
	u.expect(map[string]string{"widget/store in op": "keep holds-release", "widget/issuer in op": "keep holds-release", "widget/idle in op": "delete"}, args...)
}

func TestLeftoversOfASelector(t *testing.T) {
	const labels = "labels: {app: old}"
	u, args := smallUpgrade(t, manifestOf("ConfigMap", "listed", labels))
	u.AddYAML(manifestOf("Secret", "labelled", labels) + manifestOf("Secret", "other") + manifestOf("Service", "new", labels))
	u.expect(map[string]string{"configmap/listed in op": "delete", "secret/labelled in op": "keep label-only"}, append(args, "--old-selector", "app=old")...)
	u.expect(map[string]string{}, append(args[:2:2], "--old-selector", "app=old", "-n", "elsewhere")...)
}

func TestLeftoversOfAHelmRelease(t *testing.T) {
	u, args := smallUpgrade(t, manifestOf("ConfigMap", "first")+manifestOf("ConfigMap", "second")+manifestOf("ConfigMap", "both"))
	for i, revision := range []struct{ status, names string }{{"superseded", "first"}, {"superseded", "second both"}, {"deployed", "both"}} {
		var manifest string
		for name := range strings.FieldsSeq(revision.names) {
			manifest += "---\n# Source: chart/templates/x.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
		}
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		if err := json.NewEncoder(zipper).Encode(map[string]string{"manifest": manifest}); err != nil || zipper.Close() != nil {
			t.Fatal(err)
		}
		encode := base64.StdEncoding.EncodeToString
		u.AddYAML(fmt.Sprintf(`{apiVersion: v1, kind: Secret, type: helm.sh/release.v1, data: {release: %q},
  metadata: {name: sh.helm.release.v1.app.v%d, namespace: op, labels: {owner: helm, name: app, status: %s}}}`, encode([]byte(encode(packed.Bytes()))), i+1, revision.status))
	}
	args = append(args[:2:2], "-n", "op", "--old-helm")
	u.expect(map[string]string{"configmap/first in op": "delete"}, append(args, "app:1")...)
	u.expect(map[string]string{"configmap/second in op": "delete", "configmap/both in op": "keep other-owner"}, append(args, "app")...)
	if _, errOut := u.run(exitError, append(args, "app:9")...); !strings.Contains(errOut, "[1 2 3]") {
		t.Errorf("it does not name the revisions: %s", errOut)
	}
}

func TestLeftoversWhoseUsersCannotBeListed(t *testing.T) {
	u, args := smallUpgrade(t, manifestOf("ConfigMap", "old")+manifestOf("LimitRange", "old"))
	u.server.Hook(func(r sandbox.Request) int { return map[bool]int{true: http.StatusForbidden}[r.Lists("cronjobs")] })
	u.expect(map[string]string{"configmap/old in op": "keep unknown", "limitrange/old in op": "delete"}, args...)
	u.expect(map[string]string{"configmap/old in op": "delete", "limitrange/old in op": "delete"}, append(args, "--skip-kind", "cronjobs.batch")...)
}

func TestALeftoverIsNotGoneWhenDiscoveryAnswers404(t *testing.T) {
	u, args := smallUpgrade(t, "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: old, namespace: op}}\n")
	u.server.Intercept(func(w http.ResponseWriter, r *http.Request, _ sandbox.Request) bool {
		switch r.URL.Path {
		case "/apis": // without the kinds, as a server with plain discovery answers
			_, _ = io.WriteString(w, `{"groups": [{"name": "policy", "versions": [{"version": "v1"}]}]}`)
		case "/apis/policy/v1":
			http.NotFound(w, r)
		default:
			return false
		}
		return true
	})
	u.expect(map[string]string{"poddisruptionbudget/old in op": "keep unknown"}, args...)
}

func TestALeftoverWorkloadThatOwnsWhatAnotherUses(t *testing.T) {
	u, args := smallUpgrade(t, "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: old, namespace: op}}\n")
	u.AddYAML(manifestOf("Secret", "tls", u.ownedBy("apps/v1", "Deployment", "op/old")))
	u.expect(map[string]string{"deployment/old in op": "delete"}, args...)
	u.AddYAML("{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: op}, spec: {volumes: [{secret: {secretName: tls}}]}}")
	u.expect(map[string]string{"deployment/old in op": "keep holds-release"}, args...)
}

func TestManyLeftoversAreListedOrElseGot(t *testing.T) {
	var dropped string
	want := map[string]string{}
	for i := range 40 {
		dropped += manifestOf("ConfigMap", fmt.Sprint("c", i))
		want[fmt.Sprintf("configmap/c%d in op", i)] = "delete"
	}
	u, args := smallUpgrade(t, dropped)
	u.Remove("ConfigMap", "op/c7")
	want["configmap/c7 in op"] = "gone"
	u.expect(want, args...)
	if slices.ContainsFunc(u.server.Requests(), func(r sandbox.Request) bool { return r.Access.Name == "c1" }) {
		t.Error("it got them one by one")
	}
	u.server.Hook(func(r sandbox.Request) int { return map[bool]int{true: http.StatusForbidden}[r.Lists("configmaps")] })
	u.expect(want, args...)
}

func TestLeftoversPathsAndNamespaces(t *testing.T) {
	u, _ := smallUpgrade(t, "")
	u.stdin = `{"apiVersion": "v1", "kind": "ConfigMapList", "items": [{"metadata": {"name": "c"}}]}`
	a, b, d := u.file("a.yaml", manifestOf("ConfigMap", "a")), u.file("b.yaml", manifestOf("ConfigMap", "b")), u.file("d.yaml", manifestOf("ConfigMap", "d"))
	u.expect(map[string]string{"configmap/a in moved": "delete", "configmap/c in given": "delete"},
		"--old", a, b, "-", d, "--offline", "--new", b, d, "--map-namespace", "op=moved", "-n", "given")
	if requests := u.server.Requests(); len(requests) > 0 {
		t.Errorf("--offline made requests: %v", requests)
	}
}

func TestLeftoversRefusals(t *testing.T) {
	u, args := smallUpgrade(t, manifestOf("ConfigMap", "old"))
	for name, c := range map[string]struct{ more, flags, want string }{
		"empty":         {more: "# nothing\n", want: "more.yaml holds no object"},
		"broken":        {more: "kind: [", want: "more.yaml"},
		"no kind":       {more: "replicas: 2", want: "needs an apiVersion and a kind"},
		"no name":       {more: "{apiVersion: v1, kind: Secret}", want: "no metadata.name"},
		"not a name":    {more: manifestOf("Secret", "a/b"), want: "not a valid name"},
		"name's case":   {more: manifestOf("ConfigMap", "Old"), want: "not a valid name"},
		"kind's case":   {more: manifestOf("configmap", "old"), want: "must be spelt ConfigMap"},
		"kind's dot":    {more: manifestOf("ConfigMap.", "old"), want: "not a valid kind"},
		"group's case":  {more: "{apiVersion: Apps/v1, kind: Deployment, metadata: {name: a}}", want: "not a valid apiVersion"},
		"no version":    {more: "{apiVersion: apps, kind: Deployment, metadata: {name: a}}", want: "not a valid apiVersion"},
		"namespace":     {more: "{apiVersion: v1, kind: ConfigMap, metadata: {name: old, namespace: 'op '}}", want: "not a valid namespace"},
		"template":      {more: manifestOf("Secret", `"${NAME}"`), want: "still a template"},
		"kustomization": {more: "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}", want: "rendered first"},
		"unprocessed":   {more: "{apiVersion: template.openshift.io/v1, kind: Template, metadata: {name: t}}", want: "oc process"},
		"not applied":   {more: manifestOf("Secret", "a") + manifestOf("Secret", "b"), want: "lacks 2 of the 3 objects"},
		"offline":       {flags: "--offline", want: "conflicts"},
		"stdin twice":   {flags: "--old - --new -", want: "only once"},
		"mapping":       {flags: "--map-namespace op", want: "FROM=TO"},
		"no such owner": {flags: "--old-owner deployment/x", want: "cannot read deployment/x"},
		"no such kind":  {flags: "--old-owner nothing/x", want: "no kind nothing"},
		"no release":    {flags: "--old-helm app", want: "with -n"},
		"all labels":    {flags: "--old-selector=", want: "empty selector"},
		"no backup":     {flags: "--backup " + filepath.Join(args[1], "below-a-file"), want: "give --backup a new file"},
	} {
		flags := slices.Concat(args, strings.Fields(c.flags), []string{"--confirm"})
		if c.more != "" {
			flags = append(flags, "--new", u.file("more.yaml", c.more))
		}
		if _, errOut := u.run(exitError, flags...); !strings.Contains(errOut, c.want) || len(u.server.Writes()) > 0 {
			t.Errorf("%s: wrote %v, and said %q", name, u.server.Writes(), errOut)
		}
	}
}

// BenchmarkLeftoversOffline runs the whole command on two releases that share half their objects.
func BenchmarkLeftoversOffline(b *testing.B) {
	const pair = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-%[1]d
  namespace: op
  labels: {app.kubernetes.io/name: app-%[1]d}
spec:
  selector:
    matchLabels: {app: app-%[1]d}
  template:
    metadata:
      labels: {app: app-%[1]d}
    spec:
      containers:
        - name: main
          image: registry.example/op/app:%[1]d
          envFrom: [{configMapRef: {name: settings-%[1]d}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings-%[1]d, namespace: op}
data: {workers: "4", level: info}
`
	for _, size := range []int{10000, 100000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			args := []string{"leftovers", "--offline", "-n", "op", "-o", "json"}
			for side, flag := range []string{"--old", "--new"} {
				var release []byte
				for i := range size / 2 {
					release = fmt.Appendf(release, pair, i+side*size/4)
				}
				path := filepath.Join(b.TempDir(), "release.yaml")
				if err := os.WriteFile(path, release, 0o600); err != nil {
					b.Fatal(err)
				}
				args = append(args, flag, path)
			}
			for b.Loop() {
				if status := (&app{out: io.Discard, errOut: os.Stderr}).run(b.Context(), args); status != exitOK {
					b.Fatalf("exit status %d", status)
				}
			}
		})
	}
}
