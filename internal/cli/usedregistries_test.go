package cli

import (
	"strings"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestTheMostUsedRegistryComesFirst(t *testing.T) {
	var references []model.Reference
	for _, use := range []string{"a nginx", "a nginx:1", "a redis", "b quay.example/shop/api", "c quay.example/shop/web:1"} {
		user, image, _ := strings.Cut(use, " ")
		references = append(references, model.Reference{User: &model.User{ObjectID: model.ObjectID{Name: user}}, Text: image})
	}
	want := "its workloads pull most from quay.example (2 workloads), docker.io (1 workload)\nreview one with `prune-review registry quay.example`"
	if got := registryAdvice(references); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDemoRegistryDeletesWithNoSetUp(t *testing.T) {
	newTrial(t).run(0, "demo registry --confirm").says("Deleting shop/api:pr-101@")
}
