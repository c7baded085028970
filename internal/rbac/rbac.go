// Package rbac works out the role of a run, and writes the manifests that grant it.
package rbac

import (
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/kube"
)

// Manifests returns the roles as YAML documents, with their bindings if subject is not nil.
func Manifests(role Role, subject *rbacv1.Subject) (string, error) {
	var documents []string
	for _, object := range roleObjects(role, subject) {
		document, err := yaml.Marshal(object)
		if err != nil {
			return "", err
		}
		documents = append(documents, string(document))
	}
	return strings.Join(documents, "---\n"), nil
}

// roleObjects names them after the subject, so that applying one subject's
// rights does not overwrite another's.
func roleObjects(role Role, subject *rbacv1.Subject) (objects []metav1.Object) {
	name := "prune-review"
	if subject != nil {
		name += ":" + strings.NewReplacer("/", "-", "%", "-").Replace(strings.TrimPrefix(subject.Namespace+":"+subject.Name, ":"))
	}
	typeOf := func(kind string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind}
	}
	// The cluster's two kinds have the fields of the namespaced ones.
	add := func(kind, namespace string, rules []rbacv1.PolicyRule) {
		meta := metav1.ObjectMeta{Namespace: namespace, Name: name}
		objects = append(objects, &rbacv1.Role{TypeMeta: typeOf(kind), ObjectMeta: meta, Rules: rules})
		if subject != nil {
			objects = append(objects, &rbacv1.RoleBinding{
				TypeMeta: typeOf(kind + "Binding"), ObjectMeta: meta, Subjects: []rbacv1.Subject{*subject},
				RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: name},
			})
		}
	}
	if role.CreatesNamespace {
		objects = append(objects, labelledNamespace(role.StateNamespace))
	}
	add("ClusterRole", "", role.Cluster)
	if len(role.Registry) > 0 {
		add("Role", kube.RegistryNamespace, role.Registry)
	}
	if role.State != nil {
		add("Role", role.StateNamespace, role.State.rules())
	}
	return objects
}
