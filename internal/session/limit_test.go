package session

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestALimitCountsUntaggedImages(t *testing.T) {
	for name, c := range map[string]struct {
		loss    model.Loss
		refused bool
	}{
		"at the limit":                  {model.Loss{Revisions: 1, AllRevisions: 8, Untagged: 1, AllUntagged: 2}, false},
		"untagged images that go":       {model.Loss{Revisions: 1, AllRevisions: 8, Untagged: 2, AllUntagged: 2}, true},
		"a cluster with no streams":     {model.Loss{Untagged: 9, AllUntagged: 9}, true},
		"many untagged ones that stay":  {model.Loss{Revisions: 2, AllRevisions: 8, AllUntagged: 90}, true},
		"a cluster with nothing at all": {model.Loss{}, false},
	} {
		var limit Limit
		if err := limit.UnmarshalText([]byte("20%")); err != nil {
			t.Fatal(err)
		}
		if err := limit.refuse(c.loss); (err != nil) != c.refused {
			t.Errorf("%s: %v", name, err)
		}
	}
}
