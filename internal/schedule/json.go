package schedule

import (
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// JSON returns the manifests as one List.
func (m Manifests) JSON() (string, error) {
	list := metav1.List{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "List"}}
	for document := range strings.SplitSeq(m.Documents(), "\n---\n") {
		object, err := yaml.YAMLToJSON([]byte(document + "\n"))
		if err != nil {
			return "", err
		}
		list.Items = append(list.Items, runtime.RawExtension{Raw: object})
	}
	encoded, err := json.MarshalIndent(list, "", "  ")
	return string(encoded) + "\n", err
}
