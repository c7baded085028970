package state

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/model"
)

const (
	// MaxHeldImages is how many images one ReplicaSet names, which keeps it well under etcd's limit.
	MaxHeldImages = 1000
	// holdHost stands for any host: oc needs one, and compares none.
	holdHost = "image-registry.openshift-image-registry.svc:5000"

	holdLabel         = "prune-review/hold"
	selectorLabel     = "prune-review/hold-name"
	versionAnnotation = "prune-review/api-version"
	sourceAnnotation  = "prune-review/source"
)

// Hold is a ReplicaSet with no replicas. oc adm prune images keeps what it names.
type Hold struct {
	Name string
	// Purpose is a lower-case word, with which the name starts.
	Purpose string
	// Source is any text that says where the need came from.
	Source string
	// Images are pull specs, as HeldImage makes them.
	Images []string
	// Damage is set in a hold that was read, if a later release wrote it.
	Damage error
}

// HeldImage returns the pull spec that makes oc keep a digest in a stream.
func HeldImage(stream model.StreamName, digest model.Digest) string {
	return holdHost + "/" + stream.String() + "@" + digest.String()
}

func (n Namespace) holdsPath() string { return "/apis/apps/v1/namespaces/" + n.Name + "/replicasets" }

// Holds returns the holds of one purpose.
func (n Namespace) Holds(ctx context.Context, purpose string) ([]Hold, error) {
	objects, err := list[appsv1.ReplicaSet](ctx, n, n.holdsPath(), holdLabel+"="+purpose)
	if err != nil {
		return nil, fmt.Errorf("cannot read the holds in %s: %w", n.Name, err)
	}
	holds := make([]Hold, len(objects))
	for i, object := range objects {
		holds[i] = Hold{Name: object.Name, Purpose: purpose, Source: object.Annotations[sourceAnnotation]}
		for _, container := range object.Spec.Template.Spec.Containers {
			holds[i].Images = append(holds[i].Images, container.Image)
		}
		if version := object.Annotations[versionAnnotation]; version != model.APIVersion {
			holds[i].Damage = fmt.Errorf("the hold replicaset/%s in %s has the format %q, and this release reads %s", object.Name, n.Name, version, model.APIVersion)
		}
	}
	return holds, nil
}

// ShardHolds divides the images of one source among holds. Each is named after
// its content, so a hold that exists under that name need not be written again.
func ShardHolds(purpose, source string, images []string) (holds []Hold) {
	for part := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(images))), MaxHeldImages) {
		sum := sha256.Sum256([]byte(source + "\n" + strings.Join(part, "\n")))
		holds = append(holds, Hold{Name: fmt.Sprintf("%s-%x", purpose, sum[:10]), Purpose: purpose, Source: source, Images: part})
	}
	return holds
}

// ReplaceHolds writes the wanted holds that old lacks, and only then deletes the
// rest of old, so that nothing is unprotected in between.
func (n Namespace) ReplaceHolds(ctx context.Context, old, wanted []Hold) error {
	surplus := map[string]Hold{}
	for _, hold := range old {
		surplus[hold.Name] = hold
	}
	for _, hold := range wanted {
		if found := surplus[hold.Name]; found.Source != hold.Source || !slices.Equal(found.Images, hold.Images) {
			if err := n.PutHold(ctx, hold); err != nil {
				return err
			}
		}
		delete(surplus, hold.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(surplus)) {
		if err := n.DeleteHold(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// PutHold creates or replaces one hold of 1 to MaxHeldImages images.
func (n Namespace) PutHold(ctx context.Context, hold Hold) error {
	object, path := hold.replicaSet(), n.holdsPath()+"/"+hold.Name
	err := create(ctx, n, n.holdsPath(), object)
	if errors.Is(err, model.ErrConflict) {
		err = n.Write(ctx, func() error {
			found, err := kubeapi.Get[metav1.PartialObjectMetadata](ctx, n.API, path)
			if err == nil {
				object.ResourceVersion = found.ResourceVersion
				_, err = kubeapi.Update(ctx, n.API, path, object)
			}
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("cannot write the hold replicaset/%s in %s: %w", hold.Name, n.Name, err)
	}
	return nil
}

// DeleteHold removes a hold, if it is there.
func (n Namespace) DeleteHold(ctx context.Context, name string) error {
	if err := n.Remove(ctx, n.holdsPath()+"/"+name); err != nil {
		return fmt.Errorf("cannot delete the hold replicaset/%s in %s: %w", name, n.Name, err)
	}
	return nil
}

func (h Hold) replicaSet() appsv1.ReplicaSet {
	selector := map[string]string{selectorLabel: h.Name}
	// No node has the label, so a hold that someone scales up runs nothing.
	pod := corev1.PodSpec{NodeSelector: map[string]string{holdLabel: "never"}, AutomountServiceAccountToken: new(false)}
	for i, image := range h.Images {
		pod.Containers = append(pod.Containers, corev1.Container{Name: "i" + strconv.Itoa(i), Image: image})
	}
	return appsv1.ReplicaSet{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "ReplicaSet"},
		ObjectMeta: metav1.ObjectMeta{
			Name: h.Name, Labels: map[string]string{holdLabel: h.Purpose},
			Annotations: map[string]string{versionAnnotation: model.APIVersion, sourceAnnotation: h.Source},
		},
		Spec: appsv1.ReplicaSetSpec{
			Replicas: new(int32(0)), Selector: &metav1.LabelSelector{MatchLabels: selector},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: selector}, Spec: pod},
		},
	}
}
