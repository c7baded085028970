package kubeapi

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

const hidden = "(hidden)"

// secretFields holds, by kind, the fields whose values are never shown. A
// Secret's annotations may repeat its data, or hold a token.
var secretFields = map[string][][]string{
	"Secret": {{"data"}, {"stringData"}, {"metadata", "annotations"}},
	"Route":  {{"spec", "tls", "key"}},
}

// Show returns an object as YAML for a person: without its secrets, and without
// the bookkeeping that repeats its fields.
func Show(kind string, object map[string]any) ([]byte, error) {
	object = runtime.DeepCopyJSON(object)
	unstructured.RemoveNestedField(object, "metadata", "managedFields")
	unstructured.RemoveNestedField(object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	for _, path := range secretFields[kind] {
		value, found, _ := unstructured.NestedFieldNoCopy(object, path...)
		if entries, isMap := value.(map[string]any); isMap {
			for key := range entries {
				entries[key] = hidden
			}
		} else if found {
			if err := unstructured.SetNestedField(object, hidden, path...); err != nil {
				return nil, err
			}
		}
	}
	return yaml.Marshal(object)
}
