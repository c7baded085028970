package objects

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// linkTarget returns the kind that a string names, going by its key and the key
// of the mapping that has it. Custom resources borrow these spellings from the
// pod spec, so one table serves every kind.
func linkTarget(parent string, holder fields, key string) (kind model.GroupKind, local bool) {
	switch key {
	case "name":
		return namedTarget(parent, holder)
	case "secretName":
		return model.GroupKind{Kind: "Secret"}, true
	case "serviceAccountName", "serviceAccount":
		return model.GroupKind{Kind: "ServiceAccount"}, true
	case "claimName":
		return model.GroupKind{Kind: "PersistentVolumeClaim"}, true
	case "serviceName":
		return model.GroupKind{Kind: "Service"}, true
	case "volumeName":
		return model.GroupKind{Kind: "PersistentVolume"}, false
	case "storageClassName":
		return model.GroupKind{Group: "storage.k8s.io", Kind: "StorageClass"}, false
	case "priorityClassName":
		return model.GroupKind{Group: "scheduling.k8s.io", Kind: "PriorityClass"}, false
	case "runtimeClassName":
		return model.GroupKind{Group: "node.k8s.io", Kind: "RuntimeClass"}, false
	case "ingressClassName":
		return model.GroupKind{Group: "networking.k8s.io", Kind: "IngressClass"}, false
	}
	return model.GroupKind{}, false
}

func namedTarget(parent string, holder fields) (kind model.GroupKind, local bool) {
	switch parent {
	case "configMap", "configMapRef", "configMapKeyRef":
		return model.GroupKind{Kind: "ConfigMap"}, true
	case "secret", "secrets", "secretRef", "secretKeyRef", "imagePullSecrets", "nodePublishSecretRef",
		"pullSecret", "pushSecret", "sourceSecret", "secretReference", "secretSource", "externalCertificate":
		return model.GroupKind{Kind: "Secret"}, true
	case "service", "to", "alternateBackends", "backendRefs":
		if cmp.Or(holder.text("kind"), "Service") == "Service" {
			return model.GroupKind{Kind: "Service"}, true
		}
	case "roleRef":
		// OpenShift's own bindings give no kind: a namespace means a Role.
		if holder.text("kind") == "Role" || holder.text("namespace") != "" {
			return model.GroupKind{Group: rbacGroup, Kind: "Role"}, true
		}
		return model.GroupKind{Group: rbacGroup, Kind: "ClusterRole"}, false
	}
	return model.GroupKind{}, false
}

// linkFinder walks an object. Its path has a key or an "[index]" for each level.
type linkFinder struct {
	path  []string
	links []model.Link
}

// findLinks returns the fields of an object that name other objects.
func findLinks(kind model.GroupKind, object fields) []model.Link {
	var finder linkFinder
	switch kind {
	case model.GroupKind{Kind: "Secret"}, model.GroupKind{Kind: "ConfigMap"}:
	case definitionKind:
		finder.path = []string{"spec", "conversion"}
		finder.mapping("conversion", object.at(finder.path...))
	case model.GroupKind{Group: api.ImageGroup, Kind: "ImageStreamTag"}, model.GroupKind{Group: api.ImageGroup, Kind: "ImageTag"}:
		// The rest describes the tag's own image, which is no use of its stream.
		finder.mapping("", fields{"tag": object["tag"], "spec": object["spec"]})
	default:
		finder.mapping("", object)
	}
	finder.addTriggers(object.at("metadata", "annotations").text(triggersNote))
	if kind == streamKind {
		finder.addOwnTags(object)
	}
	slices.SortStableFunc(finder.links, func(a, b model.Link) int { return cmp.Compare(a.Field, b.Field) })
	return finder.links
}

func (f *linkFinder) mapping(parent string, holder fields) {
	if holder["containers"] != nil && holder.text("serviceAccountName")+holder.text("serviceAccount") == "" {
		account := objectID(model.GroupKind{Kind: "ServiceAccount"}, "", "default")
		f.links = append(f.links, model.Link{To: account, Local: true, Field: f.field() + ".serviceAccountName"})
	}
	for key, value := range holder {
		if key == "metadata" || key == "status" && len(f.path) == 0 {
			continue
		}
		f.path = append(f.path, key)
		if kind, local := linkTarget(parent, holder, key); kind.Kind != "" && holder.text(key) != "" {
			link := model.Link{To: objectID(kind, "", holder.text(key)), Local: local, Field: f.field()}
			if namespace := holder.text("namespace"); local && key == "name" && namespace != "" {
				link.To.Namespace, link.Local = namespace, false
			}
			f.links = append(f.links, link)
		}
		f.addImages(holder, key)
		f.value(key, value)
		f.path = f.path[:len(f.path)-1]
	}
}

func (f *linkFinder) field() string { return strings.ReplaceAll(strings.Join(f.path, "."), ".[", "[") }

func (f *linkFinder) value(key string, value any) {
	switch value := value.(type) {
	case map[string]any:
		f.mapping(key, value)
	case []any:
		for i, item := range value {
			f.path = append(f.path, "["+strconv.Itoa(i)+"]")
			f.value(key, item)
			f.path = f.path[:len(f.path)-1]
		}
	case string:
		f.addPullSpecs(value)
	}
}
