package operator

import (
	"context"
	"errors"
	"fmt"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/model"
)

// requireRight changes nothing. If the question itself fails, the request that
// needs the right will give the answer.
func (r *Registry) requireRight(ctx context.Context, right authorizationv1.ResourceAttributes) error {
	var review authorizationv1.SelfSubjectAccessReview
	review.SetGroupVersionKind(authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectAccessReview"))
	review.Spec.ResourceAttributes = &right
	review, err := kubeapi.Create(ctx, r.api, "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review)
	if err != nil || review.Status.Allowed {
		return nil
	}
	resource := strings.TrimSuffix(right.Resource+"."+right.Group, ".") + strings.TrimSuffix("/"+right.Subresource, "/")
	return fmt.Errorf("%s %s is %w", right.Verb, resource, model.ErrForbidden)
}

// withRight gives a refusal the cause whose advice says how to get the right.
func withRight(err error, cause fault.Cause) error {
	if errors.Is(err, model.ErrForbidden) {
		return cause.Errorf("%w", err)
	}
	return err
}
