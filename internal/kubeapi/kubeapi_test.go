package kubeapi_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

func TestTheLifeOfAnObject(t *testing.T) {
	const collection = "/api/v1/namespaces/shop/configmaps"
	const path = collection + "/a"
	ctx := t.Context()
	client, err := kube.Connect(kube.Config{Kubeconfig: sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{}).Kubeconfig})
	if err != nil {
		t.Fatal(err)
	}
	first, err := kubeapi.Create(ctx, client, collection, corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "a", Labels: map[string]string{"role": "trash"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	first.Data = map[string]string{"key": "value"}
	second, err := kubeapi.Update(ctx, client, path, first)
	if err != nil {
		t.Fatal(err)
	}
	for selector, want := range map[string]int{"": 1, "role=trash": 1, "role=hold": 0} {
		if found, err := kubeapi.List[corev1.ConfigMap](ctx, client, collection, selector); err != nil || len(found) != want {
			t.Errorf("%q: %v, %v", selector, found, err)
		}
	}
	if err := kubeapi.Delete(ctx, client, collection, second.ObjectMeta); err == nil || !strings.Contains(err.Error(), "not the path") {
		t.Errorf("deleting the collection: %v", err)
	}
	if err := kubeapi.Delete(ctx, client, path, first.ObjectMeta); !errors.Is(err, model.ErrConflict) {
		t.Errorf("deleting an old version: %v", err)
	}
	if err := kubeapi.Delete(ctx, client, path, second.ObjectMeta); err != nil {
		t.Fatal(err)
	}
	if _, err := kubeapi.Get[corev1.ConfigMap](ctx, client, path); !errors.Is(err, model.ErrNotFound) {
		t.Errorf("after the deletion: %v", err)
	}
}
