package prune

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestAKeepThatIsTakenBackLeavesNoMark(t *testing.T) {
	f := five()
	r := f.review()
	r.Toggle(f.entry(t, r, "B"))
	r.Toggle(f.entry(t, r, "B"))
	f.policy.KeepTagRevisions = 4
	f.expect(t, r.WithPolicy(f.policy), "A | A")
}

func TestAStandingKeepOutlastsAPassingMention(t *testing.T) {
	f := five()
	f.policy.KeepTagRevisions = 5
	r := f.review()
	r.Keep([]Entry{f.entry(t, r, "A")})
	f.mention(pinTo("shop/api", "A"))
	r = r.WithSnapshot(f.snapshot())
	f.References = nil
	f.expect(t, r.WithSnapshot(f.snapshot()).WithPolicy(model.DefaultPolicy()), keepsA)
}
