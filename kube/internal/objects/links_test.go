package objects

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

func objectFromYAML(t *testing.T, document string) model.Object {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	body, err := parseFields(data)
	if err != nil {
		t.Fatal(err)
	}
	return body.object(body.kind())
}

func TestObjectLinks(t *testing.T) {
	for name, c := range map[string]struct {
		document string
		want     []string
	}{
		"pod": {`{kind: Pod, spec: {serviceAccountName: a, priorityClassName: b, imagePullSecrets: [{name: c}],
  initContainers: [{name: x, env: [{name: x, valueFrom: {secretKeyRef: {name: d}}}, {valueFrom: {configMapKeyRef: {name: e}}}], envFrom: [{configMapRef: {name: f}}, {secretRef: {name: g}}]}],
  volumes: [{name: x, secret: {secretName: h}}, {persistentVolumeClaim: {claimName: i}}, {projected: {sources: [{configMap: {name: j}}, {secret: {name: k}}]}}, {csi: {nodePublishSecretRef: {name: l}}}]}}`,
			[]string{
				"secret/c in .", "configmap/f in .", "secret/g in .", "secret/d in .", "configmap/e in .", "priorityclass/b", "serviceaccount/a in .",
				"secret/h in .", "persistentvolumeclaim/i in .", "configmap/j in .", "secret/k in .", "secret/l in .",
			}},
		"no account":      {`{kind: Job, spec: {template: {spec: {containers: [{name: x}]}}}}`, []string{"serviceaccount/default in ."}},
		"custom resource": {`{kind: Task, spec: {steps: [{envFrom: [{secretRef: {name: a}}]}]}, status: {secretName: b}}`, []string{"secret/a in ."}},
		"role":            {`{kind: RoleBinding, roleRef: {kind: Role, name: a}, subjects: [{kind: ServiceAccount, name: b}]}`, []string{"role/a in ."}},
		"cluster role":    {`{kind: RoleBinding, roleRef: {kind: ClusterRole, name: a}}`, []string{"clusterrole/a"}},
		"webhook":         {`{webhooks: [{name: x, clientConfig: {service: {name: a, namespace: b}}}]}`, []string{"service/a in b"}},
		"old ingress":     {`{spec: {backend: {serviceName: a}, tls: [{secretName: b}]}}`, []string{"service/a in .", "secret/b in ."}},
		"route":           {`{spec: {to: {kind: Service, name: a}, alternateBackends: [{name: b}, {kind: Bucket, name: c}]}}`, []string{"service/b in .", "service/a in ."}},
		"images": {`{spec: {a: {image: "h.example:5000/shop/a:v1"}, b: {image: b}, c: {args: ["--from=h.example/shop/c@sha256:` + strings.Repeat("0", 64) + `"]}, d: {image: h.example/deep/er/d}}}`,
			[]string{"imagestreamtag/a:v1 in shop", "imagestreamtag/b:latest in .", "imagestream/c in shop"}},
		"build": {`{spec: {a: {kind: ImageStreamTag, name: "a:v1", namespace: shop}, b: {kind: ImageStreamImage, name: "b@sha256:01"}, c: {kind: ImageStream, name: c}}}`,
			[]string{"imagestreamtag/a:v1 in shop", "imagestream/b in .", "imagestream/c in ."}},
		"trigger": {`{metadata: {annotations: {image.openshift.io/triggers: '[{"from": {"kind": "ImageStreamTag", "name": "a:v1"}}]'}}}`, []string{"imagestreamtag/a:v1 in ."}},
		"own tag": {`{apiVersion: v1, kind: ImageStream, metadata: {name: a}, spec: {tags: [{name: v1}]}}`, []string{"imagestreamtag/a:v1 in ."}},
		"a tag's own image is no link": {`{apiVersion: image.openshift.io/v1, kind: ImageStreamTag,
  image: {dockerImageReference: "h.example/shop/a:v1"}, tag: {from: {kind: ImageStreamTag, name: "b:v1"}}}`, []string{"imagestreamtag/b:v1 in ."}},
		"data is no link": {`{apiVersion: v1, kind: Secret, stringData: {secretName: a}}`, nil},
		"schema is no link": {`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  spec: {versions: [{default: {secretName: x}}], conversion: {webhook: {clientConfig: {service: {name: a, namespace: b}}}}}}`, []string{"service/a in b"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, link := range objectFromYAML(t, c.document).Links {
				if link.Local {
					link.To.Namespace = "."
				}
				got = append(got, link.To.String())
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestKindsThatMoved(t *testing.T) {
	for document, want := range map[string]model.GroupKind{
		"{apiVersion: extensions/v1beta1, kind: DaemonSet}":              {Group: "apps", Kind: "DaemonSet"},
		"{apiVersion: extensions/v1beta1, kind: NetworkPolicy}":          {Group: "networking.k8s.io", Kind: "NetworkPolicy"},
		"{apiVersion: extensions/v1beta1, kind: PodSecurityPolicy}":      {Group: "policy", Kind: "PodSecurityPolicy"},
		"{apiVersion: authorization.openshift.io/v1, kind: RoleBinding}": {Group: rbacGroup, Kind: "RoleBinding"},
		"{apiVersion: project.openshift.io/v1, kind: Project}":           {Kind: "Namespace"},
		"{apiVersion: v1, kind: Route}":                                  {Group: "route.openshift.io", Kind: "Route"},
		"{apiVersion: serving.knative.dev/v1, kind: Route}":              {Group: "serving.knative.dev", Kind: "Route"},
	} {
		if got := objectFromYAML(t, document).GroupKind(); got != want {
			t.Errorf("%s: got %v", document, got)
		}
	}
}

// The review of images and that of leftovers each know which kinds changed group.
func TestBothReviewsAgreeOnKindsThatMoved(t *testing.T) {
	compared := 0
	for _, kind := range extract.Builtin() {
		for apiVersion, group := range map[string]string{"v1": "", "extensions/v1beta1": "extensions"} {
			current := currentKind(group, kind.Name)
			if current.Group == group {
				continue
			}
			compared++
			if got := extract.LookupVersioned(apiVersion, kind.Name); got.Group != current.Group {
				t.Errorf("%s %s is in %q for images, and in %q for leftovers", apiVersion, kind.Name, got.Group, current.Group)
			}
		}
	}
	if compared == 0 {
		t.Error("no kind was compared")
	}
}
