package sandbox

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// handle takes the lock, and carries out a request for one object. It returns the object to
// answer with, or nil after a deletion.
func (c *Cluster) handle(r Request, res resource) (*entry, error) {
	defer c.lock()()
	a := r.Access
	switch {
	case res.Kind == streamTagKind:
		return c.handleStreamTag(r, res)
	case a.Verb == "create":
		return c.create(r, res)
	case a.Name == "":
		return nil, apierrors.NewMethodNotSupported(res.groupResource(), a.Verb)
	}
	old := c.table(res).entries[path.Join(a.Namespace, a.Name)]
	if old == nil {
		return nil, apierrors.NewNotFound(res.groupResource(), a.Name)
	}
	switch a.Verb {
	case "get":
		return old, nil
	case "update", "patch":
		return c.update(r, res, old)
	case "delete":
		return c.delete(r, res, old)
	}
	return nil, apierrors.NewMethodNotSupported(res.groupResource(), a.Verb)
}

func (c *Cluster) create(r Request, res resource) (*entry, error) {
	obj, err := r.object(res)
	if err != nil {
		return nil, err
	}
	if obj.GetName() == "" && obj.GetGenerateName() == "" {
		return nil, invalid(res, "", "name")
	}
	if obj.GetName() == "" {
		obj.SetName(obj.GetGenerateName() + strconv.Itoa(c.version))
	}
	obj.SetNamespace(r.Access.Namespace)
	if c.table(res).entries[keyOf(obj)] != nil {
		return nil, apierrors.NewAlreadyExists(res.groupResource(), obj.GetName())
	}
	obj.SetUID("")
	obj.SetCreationTimestamp(metav1.Now())
	return c.commit(r, res, obj)
}

func (c *Cluster) delete(r Request, res resource, old *entry) (*entry, error) {
	if err := checkPreconditions(r, res, old.meta); err != nil {
		return nil, err
	}
	switch {
	case len(old.meta.Finalizers) == 0:
		if !r.dryRun() {
			c.remove(res, old)
		}
		return nil, nil
	case old.meta.DeletionTimestamp != nil:
		return old, nil
	}
	obj := old.unstructured(res)
	obj.SetDeletionTimestamp(new(metav1.Now()))
	return c.commit(r, res, obj)
}

func checkPreconditions(r Request, res resource, meta *metav1.ObjectMeta) error {
	options, err := r.deleteOptions()
	if err != nil || options.Preconditions == nil {
		return err
	}
	if uid := options.Preconditions.UID; uid != nil && *uid != meta.UID {
		return apierrors.NewConflict(res.groupResource(), meta.Name,
			fmt.Errorf("the UID in the precondition (%s) does not match the UID in record (%s)", *uid, meta.UID))
	}
	// OpenShift ignores this one when it deletes a tag.
	if version := options.Preconditions.ResourceVersion; version != nil && *version != meta.ResourceVersion && res.Kind != streamTagKind {
		return apierrors.NewConflict(res.groupResource(), meta.Name,
			fmt.Errorf("the ResourceVersion in the precondition (%s) does not match the ResourceVersion in record (%s)", *version, meta.ResourceVersion))
	}
	return nil
}

func (c *Cluster) commit(r Request, res resource, obj Object) (*entry, error) {
	if r.dryRun() {
		return newEntry(res, obj)
	}
	return c.put(res, obj)
}

func invalid(res resource, name, metadataField string) error {
	return apierrors.NewInvalid(res.GroupKind(), name, field.ErrorList{field.Required(field.NewPath("metadata", metadataField), "must be specified")})
}

func (r Request) deleteOptions() (metav1.DeleteOptions, error) {
	var options metav1.DeleteOptions
	if len(r.Body) == 0 {
		return options, nil
	}
	err := r.decode(&options)
	return options, err
}

// object returns the object in the request's body.
func (r Request) object(res resource) (*unstructured.Unstructured, error) {
	if r.Header.Get("Content-Type") != protobufType {
		return parseObject(r.Body)
	}
	if res.empty == nil {
		return nil, unsupportedMediaType(r)
	}
	obj := res.empty()
	if err := r.decode(obj); err != nil {
		return nil, err
	}
	return parseObject(must(json.Marshal(obj)))
}

func parseObject(data []byte) (*unstructured.Unstructured, error) {
	obj := &unstructured.Unstructured{}
	return obj, utiljson.Unmarshal(data, &obj.Object)
}

func unsupportedMediaType(r Request) error {
	return apierrors.NewGenericServerResponse(http.StatusUnsupportedMediaType, r.Access.Verb, r.Access.groupResource(), r.Access.Name, "", 0, false)
}
