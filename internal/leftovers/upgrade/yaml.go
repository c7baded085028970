package upgrade

import (
	"errors"

	"github.com/prune-review/prune-review/model"
)

// YAML returns the object behind a finding, without its secrets.
func (r *Review) YAML(finding model.Finding) ([]byte, error) {
	if r.objects == nil {
		return nil, errors.New("no cluster was read, so only its manifest has the object")
	}
	return r.objects.Show(*finding.Object)
}
