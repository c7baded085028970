package objects

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/model"
)

// Backup returns YAML documents that recreate a leftover as it was last read.
// Those of a CRD include its instances.
func (o *Objects) Backup(ctx context.Context, leftover model.Object) ([]byte, error) {
	body := o.bodies[leftover.ObjectID]
	if body == nil {
		return nil, errors.New("it was not read")
	}
	bodies := []fields{o.restorable(leftover, body)}
	if leftover.Defines.Kind != "" {
		err := o.instances(ctx, leftover, false, func(instance model.Object, body fields) {
			bodies = append(bodies, o.restorable(instance, body))
		})
		if err != nil {
			return nil, err
		}
	}
	var documents []byte
	for i, body := range bodies {
		document, err := yaml.Marshal(body)
		if err != nil {
			return nil, fmt.Errorf("cannot encode it: %w", err)
		}
		documents = append(documents, "---\n"...)
		if data := kinds.Of(leftover.ObjectID).Data; i == 0 && data != "" && leftover.Defines.Kind == "" {
			documents = fmt.Appendf(documents, "# Applying this does not bring back %s.\n", data)
		}
		documents = append(documents, document...)
	}
	return documents, nil
}

// Show returns a leftover's YAML as it was last read, without its secrets.
func (o *Objects) Show(id model.ObjectID) ([]byte, error) {
	body := o.bodies[id]
	if body == nil {
		return nil, errors.New("it was not read from the cluster")
	}
	return kubeapi.Show(id.Kind, body)
}

// restorable returns a copy without what the server assigns, and would refuse
// or misread in a new object.
func (o *Objects) restorable(object model.Object, body fields) fields {
	body = runtime.DeepCopyJSON(body)
	resource := o.kinds[object.GroupKind()]
	body["apiVersion"], body["kind"] = strings.TrimPrefix(resource.Group+"/"+resource.Version, "/"), resource.Kind
	meta, spec := body.at("metadata"), body.at("spec")
	body.drop("status")
	// With an owner that is gone, the garbage collector would delete it again at once.
	meta.drop("uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "managedFields", "selfLink", "ownerReferences")
	meta.at("annotations").drop(lastAppliedNote)

	switch object.Kind + "." + object.Group {
	case "Service.":
		if spec.text("clusterIP") != "None" { // its address may have been given away
			spec.drop("clusterIP", "clusterIPs")
		}
	case "Job.batch":
		if spec["manualSelector"] != true {
			spec.drop("selector")
			for _, labels := range []fields{meta.at("labels"), spec.at("template", "metadata", "labels")} {
				labels.drop("controller-uid", "batch.kubernetes.io/controller-uid")
			}
		}
	case "Pod.":
		spec.drop("nodeName", "ephemeralContainers")
	case "Secret.":
		meta.at("annotations").drop("kubernetes.io/service-account.uid")
	case "PersistentVolumeClaim.":
		meta.at("annotations").drop("pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller")
	case "PersistentVolume.":
		spec.at("claimRef").drop("uid", "resourceVersion")
	}
	return body
}

func (f fields) drop(keys ...string) {
	for _, key := range keys {
		delete(f, key)
	}
}
