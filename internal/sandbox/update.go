package sandbox

import (
	"errors"
	"reflect"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
)

func (c *Cluster) update(r Request, res resource, old *entry) (*entry, error) {
	stored := old.unstructured(res)
	obj, err := requested(r, res, stored)
	if err != nil {
		return nil, err
	}
	switch version := obj.GetResourceVersion(); {
	case obj.GetName() != stored.GetName():
		return nil, apierrors.NewBadRequest("the name of the object does not match the name on the URL")
	case version == "" && (res.Kind == streamKind || res.custom):
		return nil, invalid(res, obj.GetName(), "resourceVersion")
	case version != "" && version != stored.GetResourceVersion(), obj.GetUID() != "" && obj.GetUID() != stored.GetUID():
		return nil, apierrors.NewConflict(res.groupResource(), obj.GetName(),
			errors.New("the object has been modified; please apply your changes to the latest version and try again"))
	}
	for _, name := range []string{"namespace", "uid", "creationTimestamp", "deletionTimestamp", "generation"} {
		copyField(obj, stored, "metadata", name)
	}
	protect(r, res, obj, stored)
	e, err := c.commit(r, res, obj)
	if err != nil || r.dryRun() {
		return e, err
	}
	if e.meta.DeletionTimestamp != nil && len(e.meta.Finalizers) == 0 {
		c.remove(res, e)
	}
	if res.Kind == streamKind {
		c.copyNewTags(keyOf(e.meta), stored)
		c.importAgain(keyOf(e.meta))
	}
	return e, nil
}

// protect undoes what the request's route may not change.
func protect(r Request, res resource, obj, stored *unstructured.Unstructured) {
	switch {
	case r.Access.Subresource == "":
		copyField(obj, stored, "status")
		if !reflect.DeepEqual(obj.Object["spec"], stored.Object["spec"]) {
			obj.SetGeneration(stored.GetGeneration() + 1)
		}
		if res.Kind == streamKind {
			stampSpecTags(obj, stored)
		}
	case res.Kind == streamKind:
		// As on OpenShift, labels, annotations and the lookup policy come from the request.
		copyField(obj, stored, "spec", "tags")
		copyField(obj, stored, "spec", "dockerImageRepository")
		fillGenerations(obj)
	default:
		copyField(obj, stored, "spec")
	}
}

// fillGenerations gives the stream's generation to each newest revision that has none.
func fillGenerations(stream *unstructured.Unstructured) {
	status, _ := stream.Object["status"].(map[string]any)
	tags, _ := status["tags"].([]any)
	for _, tag := range tags {
		history, _ := tag.(map[string]any)
		if items, _ := history["items"].([]any); len(items) > 0 {
			if newest, ok := items[0].(map[string]any); ok && (newest["generation"] == nil || newest["generation"] == int64(0)) {
				newest["generation"] = stream.GetGeneration()
			}
		}
	}
}

// requested returns the object that an update or a patch asks for. A strategic merge patch is
// taken for a plain one, which is the same until it holds a list.
func requested(r Request, res resource, stored *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if r.Access.Verb == "update" {
		return r.object(res)
	}
	var apply func(document, patch []byte) ([]byte, error)
	switch r.Header.Get("Content-Type") {
	case string(types.MergePatchType), string(types.StrategicMergePatchType):
		apply = jsonpatch.MergePatch
	case string(types.JSONPatchType):
		apply = applyJSONPatch
	default:
		return nil, unsupportedMediaType(r)
	}
	patched, err := apply(must(stored.MarshalJSON()), r.Body)
	if err != nil {
		return nil, err
	}
	return parseObject(patched)
}

func applyJSONPatch(document, patch []byte) ([]byte, error) {
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, err
	}
	return operations.Apply(document)
}

func copyField(to, from *unstructured.Unstructured, path ...string) {
	if value, found, _ := unstructured.NestedFieldNoCopy(from.Object, path...); found {
		setField(to, value, path...)
	} else {
		unstructured.RemoveNestedField(to.Object, path...)
	}
}

// setField does nothing if a parent is not an object: decoding refuses that object later.
func setField[T any](obj *unstructured.Unstructured, value T, path ...string) {
	_ = unstructured.SetNestedField(obj.Object, value, path...)
}
