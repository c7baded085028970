package policy

import (
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
)

func TestOnlyARegistrysPolicyNamesAnyDepth(t *testing.T) {
	for _, body := range []string{"pins: [{ref: 'app:v1'}]", "pins: [{ref: 'a/b/c:v1'}]", "rules: [{streams: a/b/c, keepTags: 1}]"} {
		path := fixture.Save(t, "policy.yaml", "apiVersion: prune-review/v1\nkind: Policy\n"+body+"\n")
		if _, err := ReadFor(path, false); err == nil {
			t.Errorf("%s is taken for streams, where it keeps nothing", body)
		}
		_, err := ReadFor(path, true)
		fixture.Must(t, err)
	}
}
