package schedule

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/rbac"
	"github.com/prune-review/prune-review/model"
)

// maxPolicyBytes fits the copy that oc apply keeps in an annotation, of at most 256 KiB.
const maxPolicyBytes = 200 << 10

// mountedPolicy is a policy as the job finds it.
type mountedPolicy struct {
	name string
	// configMap is empty for policy.Cluster.
	configMap string
	file      policy.File
}

func mountPolicy(name, namespace string, anyRegistry bool) (mounted mountedPolicy, err error) {
	if !policy.IsFile(name) {
		return mountedPolicy{name: name}, nil
	}
	if input.NotAFile(name) {
		return mounted, fmt.Errorf("the policy %s is not a file: save it to one", name)
	}
	if mounted.file, err = policy.ReadFor(name, anyRegistry); err != nil {
		return mounted, err
	}
	written, err := input.Read(name, maxPolicyBytes)
	if err != nil {
		return mounted, err
	}
	key := "policy.yaml"
	if strings.EqualFold(filepath.Ext(name), ".json") {
		key = "policy.json"
	}
	document, err := yaml.Marshal(corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: "policy", Namespace: namespace},
		Data:       map[string]string{key: string(written.Text)},
	})
	mounted.name, mounted.configMap = "policy/"+key, string(document)
	return mounted, err
}

// addDuties adds what the policy itself makes a run do.
func (m mountedPolicy) addDuties(duties rbac.Duties) rbac.Duties {
	duties.Cluster.Skip = slices.Concat(duties.Cluster.Skip, m.file.SkipKinds)
	duties.Cluster.RemoveSpecTags = duties.Cluster.RemoveSpecTags || slices.ContainsFunc(m.file.Rules, model.TagRule.RemovesTags)
	duties.State.Trash = duties.State.Trash || m.file.Trash > 0
	return duties
}
