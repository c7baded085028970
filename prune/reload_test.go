package prune

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestAReloadCarriesTogglesToTheirOwnEntries(t *testing.T) {
	f := five()
	f.history("blog/web:latest", "V W X Y Z")
	r := f.review()
	r.Toggle(f.entry(t, r, "Z"))
	r.Toggle(f.entry(t, r, "A"))
	f.mention(pinTo("shop/api", "A"))
	r = r.WithSnapshot(f.snapshot())
	f.expect(t, r, "B V W Z | B V W Z")
	f.References = nil
	f.expect(t, r.WithSnapshot(f.snapshot()), "B V W Z | B V W Z")
}

func TestAGroupThatIsKeptInPartIsKeptWhole(t *testing.T) {
	f := five()
	f.history("blog/web:latest", "W X Y Z")
	r := f.review()
	r.Toggle(f.entry(t, r, "A"))
	r.ToggleGroup(r.Row(f.entry(t, r, "A")).Group)
	f.push("shop/api:latest", "F", oneDay)
	f.history("shop/api:v1", "P Q R S")
	f.expect(t, r.WithSnapshot(f.snapshot()), "W | W")
}

func TestAGroupWithNothingToDeleteCanBeKept(t *testing.T) {
	f := five()
	f.policy.KeepTagRevisions = 5
	r := f.review()
	r.ToggleGroup(Cluster)
	f.expect(t, r.WithPolicy(model.DefaultPolicy()), "|")
}
