package kubeapi

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestShowHidesSecretsAndLeavesTheObjectAlone(t *testing.T) {
	for kind, document := range map[string]string{
		"Secret": `{metadata: {name: shown, annotations: {openshift.io/token-secret.value: s3cret}}, data: {password: s3cret}, stringData: {pin: s3cret}}`,
		"Route":  `{metadata: {name: shown, annotations: {` + "kubectl.kubernetes.io/last-applied-configuration" + `: s3cret}}, spec: {tls: {key: s3cret}}}`,
	} {
		var object map[string]any
		if err := yaml.Unmarshal([]byte(document), &object); err != nil {
			t.Fatal(err)
		}
		got, err := Show(kind, object)
		if err != nil || strings.Contains(string(got), "s3cret") || !strings.Contains(string(got), "name: shown") {
			t.Errorf("a %s is shown as\n%s%v", kind, got, err)
		}
		if after, _ := yaml.Marshal(object); strings.Count(string(after), "s3cret") != strings.Count(document, "s3cret") {
			t.Errorf("showing the %s changed it to\n%s", kind, after)
		}
	}
}
