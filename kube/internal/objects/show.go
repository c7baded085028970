package objects

import (
	"errors"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/model"
)

// Show returns a leftover's YAML as it was last read, without its secrets.
func (o *Objects) Show(id model.ObjectID) ([]byte, error) {
	body := o.bodies[id]
	if body == nil {
		return nil, errors.New("it was not read from the cluster")
	}
	return kubeapi.Show(id.Kind, body)
}
