package operator

import (
	"cmp"
	"context"
	"net/url"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/prune-review/prune-review/internal/kubeapi"
)

// defaultClaim is the claim that the operator makes where its Config names none.
const defaultClaim = "image-registry-storage"

// Capacity returns the size of the registry's claim. It is 0 if the registry has
// other storage, or if the Config or the claim cannot be read at the first attempt.
func (r *Registry) Capacity(ctx context.Context) int64 {
	c, err := kubeapi.Get[struct {
		Spec struct {
			Storage struct{ PVC *struct{ Claim string } }
		}
	}](ctx, r.api, configPath)
	if err != nil || c.Spec.Storage.PVC == nil {
		return 0
	}
	claim, err := kubeapi.Get[struct {
		Status struct {
			Capacity struct{ Storage resource.Quantity }
		}
	}](ctx, r.api, "/api/v1/namespaces/"+Namespace+"/persistentvolumeclaims/"+url.PathEscape(cmp.Or(c.Spec.Storage.PVC.Claim, defaultClaim)))
	if err != nil {
		return 0
	}
	return claim.Status.Capacity.Storage.Value()
}
