package tags

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestWhichReferencesAreRequests(t *testing.T) {
	running := &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Namespace: "shop", Name: "api"}}
	refs := []model.Reference{
		{User: running, Text: "api:v1", Form: model.StreamTag},
		{User: running, Text: "field"},
		{User: running, Text: "a.example/argument:1", Form: model.Found},
		{User: running, Text: "custom/resource:1", Strength: model.Mentioned},
		{User: &model.User{Phase: model.Dormant}, Text: "rollback:1"},
		{User: running, Text: "redis:6379", Form: model.Found},
		{User: running, Text: "a.example/some/page", Form: model.Found},
		{User: running, Text: digests("a.example/running@A"), Form: model.ImageID},
		{User: running, Text: "a.example/output:1", Strength: model.Record},
		{User: running, Text: " "},
	}
	describe := func(requests []model.Request) (all []string) {
		for _, r := range requests {
			all = append(all, fmt.Sprint(r.Text, " ", r.Inferred, " ", r.Answer != nil))
		}
		return all
	}
	always := []string{"field false false", "a.example/argument:1 true false", "custom/resource:1 true false"}
	if diff := cmp.Diff(append(always, "rollback:1 false false"), describe(FromManifests(refs))); diff != "" {
		t.Errorf("from manifests:\n%s", diff)
	}
	served := map[*model.Reference]model.Answer{&refs[0]: {Verdict: model.TagOK}}
	if diff := cmp.Diff(append([]string{"shop/api:v1 false true"}, always...), describe(FromCluster(refs, served))); diff != "" {
		t.Errorf("from a cluster:\n%s", diff)
	}
}
