package state

import (
	"context"
	"errors"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/model"
)

const (
	leaseNamespace = "openshift-image-registry"
	leaseName      = "prune-review"
	leasesPath     = "/apis/coordination.k8s.io/v1/namespaces/" + leaseNamespace + "/leases"
	leasePath      = leasesPath + "/" + leaseName
	leaseTitle     = "the Lease " + leaseNamespace + "/" + leaseName

	// leaseDuration is how long a Lease must stay unchanged before another run takes it.
	leaseDuration = 15 * time.Second
)

// lease is the Lease as it was read. With no resourceVersion, it does not exist.
type lease coordinationv1.Lease

func readLease(ctx context.Context, api kubeapi.Client) (lease, error) {
	found, err := kubeapi.Get[lease](ctx, api, leasePath)
	if errors.Is(err, model.ErrNotFound) {
		return lease{ObjectMeta: metav1.ObjectMeta{Namespace: leaseNamespace, Name: leaseName}}, nil
	}
	return found, err
}

func (l lease) holder() string {
	if l.Spec.HolderIdentity == nil {
		return ""
	}
	return *l.Spec.HolderIdentity
}

// abandoned reports whether a Lease that was seen unchanged for so long is free.
// Its own times alone do not say so, since its holder's clock may be wrong.
func (l lease) abandoned(unchanged time.Duration) bool {
	if unchanged < leaseDuration {
		return false
	}
	if l.Spec.RenewTime == nil || l.Spec.LeaseDurationSeconds == nil {
		return true
	}
	duration := time.Duration(*l.Spec.LeaseDurationSeconds) * time.Second
	return unchanged >= duration || time.Since(l.Spec.RenewTime.Time) >= duration
}

// write takes or renews the Lease, or with no holder gives it up. It fails with
// model.ErrConflict if the Lease has changed since it was read.
func (l lease) write(ctx context.Context, api kubeapi.Client, holder string) (err error) {
	now := metav1.NowMicro()
	if holder != "" && holder != l.holder() {
		l.Spec.AcquireTime = &now
	}
	l.APIVersion, l.Kind = coordinationv1.SchemeGroupVersion.String(), "Lease"
	l.Spec.HolderIdentity, l.Spec.RenewTime = &holder, &now
	l.Spec.LeaseDurationSeconds = new(int32(leaseDuration / time.Second))
	if l.ResourceVersion == "" {
		_, err = kubeapi.Create(ctx, api, leasesPath, l)
	} else {
		_, err = kubeapi.Update(ctx, api, leasePath, l)
	}
	return err
}
