package images

import (
	"math/rand/v2"
	"testing"
)

func TestAFiltersTotalsFollowEveryEdit(t *testing.T) {
	steps := []string{"j", "k", "space", "space", "u", "U", "D", "A", "s", "f", "+", "-", "esc", "/ api enter", "/ shop enter", "/ delete enter"}
	d := openCluster(t, func(c *cluster, _ *Config) {
		c.snapshot.Streams[1].Tags[0].Revisions[3].Digest = digestOf("a7") // so that a toggle in one stream counts for another
	})
	random, r := rand.New(rand.NewPCG(3, 4)), d.reviewer
	for i := range 600 {
		d.Press(steps[random.IntN(len(steps))])
		if r.listed.filter == "" || len(r.list.Rows) == 0 {
			continue
		}
		entries, trial := entriesOf(r.list.Rows), r.review.Clone()
		trial.Mark(entries)
		withThem := trial.Summary().FreedBytes
		trial.Keep(entries)
		want := matchTotals{size: r.review.SizeOf(entries), frees: withThem - trial.Summary().FreedBytes}
		if got := r.slow.matches.Value; got != want || !r.slow.matches.Has(r.matchesKey()) {
			t.Fatalf("after %d steps the totals are %+v, want %+v:\n%s", i, got, want, d.App.View())
		}
	}
}
