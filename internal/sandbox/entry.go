package sandbox

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a Go API type, such as *corev1.Pod, or an *unstructured.Unstructured.
type Object interface {
	metav1.Object
	runtime.Object
}

// message is what the protobuf generator gives every API type.
type message interface {
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

type typedObject interface {
	Object
	message
	metav1.ObjectMetaAccessor
}

// entry is one version of a stored object. It never changes, so replies are written without the
// cluster's lock, and each encoding is made once. The encodings leave out the kind and API
// version: list items have none, and one entry serves every version of its kind.
type entry struct {
	meta     *metav1.ObjectMeta
	typed    typedObject // nil for a kind without a Go type
	json     func() []byte
	protobuf func() []byte
}

// newEntry takes obj over. Unstructured input keeps the fields that its Go type does not know.
func newEntry(r resource, obj Object) (*entry, error) {
	e := &entry{}
	e.protobuf = sync.OnceValue(func() []byte { return must(e.typed.Marshal()) })
	if typed, ok := obj.(typedObject); ok {
		reflect.ValueOf(typed).Elem().FieldByName("TypeMeta").SetZero()
		e.typed, e.meta = typed, metaOf(typed)
		e.json = sync.OnceValue(func() []byte { return must(json.Marshal(typed)) })
		return e, nil
	}
	fields := maps.Clone(obj.(*unstructured.Unstructured).Object)
	delete(fields, "kind")
	delete(fields, "apiVersion")
	data, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	e.json = func() []byte { return data }
	var decoded typedObject = &metav1.PartialObjectMetadata{}
	if r.empty != nil {
		e.typed = r.empty()
		decoded = e.typed
	}
	e.meta = metaOf(decoded)
	return e, json.Unmarshal(data, decoded)
}

func metaOf(obj typedObject) *metav1.ObjectMeta { return obj.GetObjectMeta().(*metav1.ObjectMeta) }

// unstructured returns a copy that the caller may change.
func (e *entry) unstructured(r resource) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	check(u.UnmarshalJSON(withKind(r.apiVersion(), r.Kind, e.json())))
	return u
}

// withKind adds the kind and API version to a JSON object that has other fields.
func withKind(apiVersion, kind string, object []byte) []byte {
	return append(fmt.Appendf(nil, `{"kind":%q,"apiVersion":%q,`, kind, apiVersion), object[1:]...)
}

func goTypeName(obj Object) string { return reflect.TypeOf(obj).Elem().Name() }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(fmt.Errorf("sandbox: %w", err))
	}
}
