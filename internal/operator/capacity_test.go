package operator

import (
	"context"
	"path"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

// objectsByName answers with the object that has the last name of the path.
type objectsByName map[string]string

func (o objectsByName) Call(_ context.Context, _, objectPath string, _ []byte) ([]byte, error) {
	if object, found := o[path.Base(objectPath)]; found {
		return []byte(object), nil
	}
	return nil, model.ErrNotFound
}

func TestCapacityIsThatOfTheClaimThatTheConfigNames(t *testing.T) {
	for storage, want := range map[string]int64{`{"pvc": {"claim": "ours"}}`: 2 << 40, `{"pvc": {}}`: 100 << 30, `{"pvc": {"claim": "gone"}}`: 0, `{"s3": {}}`: 0} {
		api := objectsByName{
			"cluster":    `{"spec": {"storage": ` + storage + `}}`,
			"ours":       `{"status": {"capacity": {"storage": "2Ti"}}}`,
			defaultClaim: `{"status": {"capacity": {"storage": "100Gi"}}}`,
		}
		fixture.Same(t, want, New(api).Capacity(t.Context()))
	}
}
