package objectname

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestAWorkloadIsNamedAsOcNamesIt(t *testing.T) {
	api := model.ObjectID{Group: "apps", Kind: "Deployment", Namespace: "shop", Name: "api"}
	for ref, want := range map[string]bool{
		"deployment/api": true, "deploy/api": true, "Deployments.apps/api": true,
		"deployment.acme.example/api": false, "dc/api": false, "deployment/web": false, "deployment/api:latest": false,
	} {
		if name, ok := Parse(ref); (ok && name.matches(api)) != want {
			t.Errorf("%s: want %t", ref, want)
		}
	}
}
