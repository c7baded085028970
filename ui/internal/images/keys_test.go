package images

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

const toAPI = "j enter enter "

func TestKeysChooseTheRows(t *testing.T) {
	for name, c := range map[string]struct{ keys, want string }{
		"largest first":                  {"", ">ci shop (untagged) (shared)"},
		"letters in one message":         {"jjk", "ci >shop (untagged) (shared)"},
		"arrows":                         {"down down up", "ci >shop (untagged) (shared)"},
		"last":                           {"G j", "ci shop (untagged) >(shared)"},
		"first":                          {"G g k", ">ci shop (untagged) (shared)"},
		"pages":                          {"pgdown pgdown pgup", ">ci shop (untagged) (shared)"},
		"streams":                        {"j enter", ">api web"},
		"revisions":                      {toAPI, ">p1 a1 a2 a3 a4 a5 a6 a7 (shared)"},
		"up to where it was":             {"j enter j enter esc esc esc", "ci >shop (untagged) (shared)"},
		"sort follows the cursor":        {toAPI + "j j j s", "a7 a6 a5 a4 >a3 a2 p1 a1 (shared)"},
		"sort stays at the top":          {toAPI + "s", ">a7 a6 a5 a4 a3 a2 p1 a1 (shared)"},
		"groups by name":                 {"j enter j s s", "api >web"},
		"only what goes":                 {toAPI + "f", ">a4 a7"},
		"only what stays":                {toAPI + "f f", ">p1 a1 a2 a3 a5 a6"},
		"only what changed":              {toAPI + "j space f f f", ">a1"},
		"a toggle moves no row":          {toAPI + "f space", ">a4 a7"},
		"filter by stream":               {"/ web enter", ">w1 w2 w3 w4"},
		"a filter stays in its stream":   {toAPI + "/ latest enter", ">a1 a2 a3 a4 a5 a6 a7"},
		"and in its namespace":           {"j enter / delete enter", ">a4 a7 w4"},
		"but a digest is anywhere":       {toAPI + find("b2"), ">b2"},
		"though not a few digits":        {toAPI + "/ " + digestOf("b2").Short()[:4] + " enter", ""},
		"a pattern for a tag":            {"/ pr-* enter", ">p1"},
		"for all of it":                  {"/ r-* enter", ""},
		"for a stream and a tag":         {"/ shop/w*:l?test enter", ">w1 w2 w3 w4"},
		"by age":                         {"/ age>30d enter", ">a6 a7 loose"},
		"by age, or equal":               {"/ api space age>=30d space age<40d enter", ">a5 a6"},
		"by size":                        {"/ size>1023Mi enter", ">b5"},
		"but for a word":                 {"/ shop/ space !api space !delete enter", ">w1 w2 w3"},
		"a bad comparison finds nothing": {"/ shop space !age>3x enter", ""},
		"not even inverted":              {"/ !size>big enter", ""},
		"the current images":             {"/ current enter", ">b1 p1 a1 w1"},
		"an earlier filter":              {"/ web enter / ci/ enter esc / up up enter", ">w1 w2 w3 w4"},
		"and a later one":                {"/ web enter / ci/ enter esc / up up up down enter", ">b1 b2 b3 b4 b5"},
		"reversed":                       {toAPI + "j S", "a7 a6 a5 a4 a3 a2 >a1 p1 (shared)"},
		"reversed after a sort":          {toAPI + "S s", ">a1 p1 a2 a3 a4 a5 a6 a7 (shared)"},
		"and back":                       {toAPI + "S S", ">p1 a1 a2 a3 a4 a5 a6 a7 (shared)"},
		"kept bytes hide nothing after":  {"b enter esc esc enter enter", ">b1 b2 b3 b4 b5 (shared)"},
		"an audit finding's revision":    {"a enter", "p1 a1 a2 a3 a4 a5 >a6 a7 (shared)"},
		"by tag, in any case":            {"/ api:pr-12 enter", ">p1"},
		"by digest":                      {find("a4"), ">a4"},
		"by pull spec":                   {"/ registry.example/shop/api@" + digestOf("a4").String() + " enter", ">a4"},
		"by verdict and name":            {"/ delete space shop/ enter", ">a4 a7 w4 loose"},
		"by reason":                      {"/ in space use enter", ">a5"},
		"by a reason's wording":          {"/ older space than space 3 space ci/ enter", ">b4 b5"},
		"by user":                        {"/ widget/dash enter", ">a6"},
		"by a pin's reason":              {find("w4") + "p Legal enter / legal enter", ">w4"},
		"inverted":                       {"/ !shop/ enter", ">b1 b2 b3 b4 b5"},
		"no match":                       {"/ zzz enter space D d j", ""},
		"clearing goes back":             {toAPI + "j j / web enter j esc", "p1 a1 >a2 a3 a4 a5 a6 a7 (shared)"},
		"esc undoes the typing":          {"/ web enter / ci esc", ">w1 w2 w3 w4"},
		"kept bytes to revisions":        {"b j enter", ">a5"},
		"next in explain":                {toAPI + "enter ] ] [ esc", "p1 >a1 a2 a3 a4 a5 a6 a7 (shared)"},
	} {
		t.Run(name, func(t *testing.T) {
			d := openCluster(t, nil)
			d.Press(c.keys)
			if got := d.listed(); got != c.want {
				t.Errorf("the rows are %q, want %q", got, c.want)
			}
		})
	}
}

func TestKeysDecideWhatIsDeleted(t *testing.T) {
	for name, c := range map[string]struct{ keys, sees, want string }{
		"no change":                          {"", "5 of 17 revisions", policyDeletes},
		"keep":                               {find("a4") + "space", "ImagePruner will delete it anyway, in 15h", "b4 b5 a7 w4 loose"},
		"mark":                               {find("a2") + "space", "frees 201 MiB more", "b4 b5 a2 a4 a7 w4 loose"},
		"mark a whole tag":                   {find("p1") + "space", "the tag is removed too", "b4 b5 p1 a4 a7 w4 loose"},
		"mark a tag's newest":                {find("a1") + "space", "moves back to #2", "b4 b5 a1 a4 a7 w4 loose"},
		"mark a mention":                     {find("a6") + "space", "referenced by widget/dashboard", "b4 b5 a4 a6 a7 w4 loose"},
		"in use is locked":                   {find("a5") + "space", "cannot be marked: used by cronjob/settle", policyDeletes},
		"from explain":                       {find("a4") + "d space", "Kept by you", "b4 b5 a7 w4 loose"},
		"keep a group":                       {"j space", "Kept all of shop", "b4 b5 loose"},
		"and back":                           {"j space space space space", "follows the policy", policyDeletes},
		"the shared row":                     {"G space", "follow the rows", policyDeletes},
		"D":                                  {toAPI + "D", "Marked 5 revisions, and left 1 locked", "b4 b5 p1 a1 a2 a3 a4 a6 a7 w4 loose"},
		"D under a filter":                   {"/ web enter D", "Marked 3", "b4 b5 a4 a7 w1 w2 w3 w4 loose"},
		"D marks no group":                   {"D", "Open a stream", policyDeletes},
		"a range that begins kept is marked": {toAPI + "j j v j j j j space", "and left 1 locked", "b4 b5 a2 a3 a4 a6 a7 w4 loose"},
		"one that begins marked is kept":     {toAPI + "G k v g space", "Kept 8 revisions", "b4 b5 w4 loose"},
		"a range is one step to undo":        {toAPI + "v G space u", "Undone for 5", policyDeletes},
		"esc drops a range":                  {toAPI + "j v j esc space", "Marked for deletion", "b4 b5 a2 a4 a7 w4 loose"},
		"the totals of a filter":             {"/ web enter", "4 revisions, 246 MiB. Deleting all (D) frees 166 MiB.", policyDeletes},
		"a filter says what is wrong":        {"/ size>big enter", `"big" is not a size`, policyDeletes},
		"undo":                               {"space j space u", "Undone for 3 revisions", "a4 a7 w4 loose"},
		"nothing to undo":                    {"u", "nothing to undo", policyDeletes},
		"reset":                              {"space j space U", "Dropped your 5 changes", policyDeletes},
		"keep more":                          {"+", "keep 4 per tag", "b5 a7 loose"},
		"keep fewer":                         {"space -", "keep 2 per tag", "a3 a4 a7 w3 w4 loose"},
		"never below none":                   {"- - - - + + +", "keep 3 per tag", policyDeletes},
		"pin":                                {find("a4") + "p audit enter space", "cannot be marked: pinned: audit", "b4 b5 a7 w4 loose"},
		"a pin at risk":                      {find("a4") + "p enter", "Pinned in pins.yaml. But the cluster's ImagePruner", "b4 b5 a7 w4 loose"},
		"pin what is loose":                  {find("loose") + "p enter", "Pinned in", "b4 b5 a4 a7 w4"},
		"reload":                             {"space r", "2 changed by you", "a4 a7 w4 loose"},
		"x names a mention":                  {"/ / enter D x", "1 revision that a custom resource references, marked by you", "b1 b2 b3 b4 b5 p1 a1 a2 a3 a4 a6 a7 w1 w2 w3 w4 loose"},
		"x from explain":                     {find("a4") + "d x", "Delete from prod?", policyDeletes},
		"a filter hides none":                {"/ web enter f f", "[only keep]", policyDeletes},
	} {
		t.Run(name, func(t *testing.T) {
			d := openCluster(t, nil)
			d.Press(c.keys)
			d.Sees(c.sees)
			d.App.Home()
			if d.Confirm(); d.deleted != c.want {
				t.Errorf("deleted %q, want %q", d.deleted, c.want)
			}
		})
	}
}

func TestKeysTypedAheadOfSlowWorkAreNotLost(t *testing.T) {
	d := openCluster(t, nil)
	d.Paused = true
	d.Press("+ j")
	if got := d.listed(); !strings.Contains(got, ">shop") {
		t.Errorf("the cursor waits for the work: %s", got)
	}
	d.Press("- k space" + find("a4") + "space esc" + find("w1") + "space x")
	d.Wait(time.Second)
	d.Press("y")
	d.Resume()
	d.Wait(time.Second)
	if d.deleted != "" {
		t.Fatalf("a y from before the summary deleted %q", d.deleted)
	}
	d.Press("y")
	if d.Wait(screen.TypingGap); d.deleted != "a7 w1 w4 loose" {
		t.Errorf("deleted %q", d.deleted)
	}
}

func TestADigestFindsARevisionWhoseImageIsGone(t *testing.T) {
	d := openCluster(t, func(c *cluster, _ *Config) { c.snapshot.Images = c.snapshot.Images[1:] })
	d.Press(find("a1"))
	d.Sees("shop/api:latest #1", "image no longer exists")
}

func TestAStaleFilterIsDropped(t *testing.T) {
	d := openCluster(t, nil)
	d.Press("/")
	d.Paused = true
	d.Press("w")
	first := d.Pending
	d.Pending = nil
	d.Press("eb")
	d.Pending = append(d.Pending, first...)
	if d.Resume(); d.listed() != ">w1 w2 w3 w4" {
		t.Errorf("the rows are %q", d.listed())
	}
}

func TestReloadKeepsThePlace(t *testing.T) {
	d := openCluster(t, nil)
	d.Press(toAPI + "j j")
	b := snapshotBuilder{newSnapshot()}
	b.stream("aaa", "new", mib, "latest:n1")
	b.Streams[0].Tags[0].Revisions = b.Streams[0].Tags[0].Revisions[1:]
	d.snapshot = b.Snapshot
	if d.Press("r"); d.listed() != "p1 >a2 a3 a4 a5 a6 a7" {
		t.Errorf("the rows are %q", d.listed())
	}
	d.snapshot = newSnapshot()
	d.snapshot.Streams = d.snapshot.Streams[1:]
	if d.Press("r"); d.listed() != ">web" {
		t.Errorf("with the stream gone, the rows are %q", d.listed())
	}
}

func TestFailuresAreToldAndLoseNothing(t *testing.T) {
	broken := errors.New("disk full")
	d := openCluster(t, func(_ *cluster, images *Config) {
		images.Pin = func(model.Pin) (string, error) { return "", broken }
		images.Reload = func(context.Context, *model.Snapshot, func(model.KindStatus)) (*model.Snapshot, error) {
			return nil, broken
		}
	})
	d.Press("space" + find("a4") + "p enter")
	d.Sees("Not pinned: disk full", "DELETE")
	d.Press("r")
	d.Sees("Could not reload: disk full", "2 changed by you")
}

func TestPinAndPlanReachTheCaller(t *testing.T) {
	t.Chdir(t.TempDir())
	var written model.Plan
	d := openCluster(t, func(_ *cluster, images *Config) {
		images.WritePlan = func(_ string, plan model.Plan) error { written = plan; return nil }
	})
	d.Press(find("a4") + "p for space audit enter w enter")
	if diff := cmp.Diff([]model.Pin{{Ref: "shop/api@" + digestOf("a4").String(), Reason: "for audit"}}, d.pins); diff != "" {
		t.Errorf("pins (-want +got):\n%s", diff)
	}
	if written.Summary.DeleteRevisions != 4 {
		t.Errorf("the plan deletes %d revisions, want 4", written.Summary.DeleteRevisions)
	}
}

func TestLeaving(t *testing.T) {
	for name, c := range map[string]struct {
		keys   string
		exited bool
		err    error
	}{
		"q":                         {"q", true, nil},
		"q with changes":            {"space q", false, nil},
		"a second q":                {"space q q", true, nil},
		"not with a key between":    {"space q j q", false, nil},
		"q once they are undone":    {"space u q", true, nil},
		"q in the filter is text":   {"/ q", false, nil},
		"q closes help":             {"? q", false, nil},
		"and then quits":            {"? q q", true, nil},
		"q on a tab quits":          {"6 q", true, nil},
		"but closes its page first": {"6 d q", false, nil},
		"ctrl-c":                    {"space ctrl+c", true, context.Canceled},
		"ctrl-c closes a prompt":    {"/ ctrl+c", false, nil},
	} {
		t.Run(name, func(t *testing.T) {
			d := openCluster(t, nil)
			d.Press(c.keys)
			if _, err := d.App.Outcome(); d.Exited != c.exited || !errors.Is(err, c.err) {
				t.Errorf("exited is %v, with %v", d.Exited, err)
			}
		})
	}
}

func TestAFailedFirstLoadIsTheCallersToTell(t *testing.T) {
	expired := errors.New("the token has expired")
	d := openCluster(t, func(_ *cluster, images *Config) {
		images.Load = func(context.Context, func(model.KindStatus)) (*prune.Review, error) { return nil, expired }
	})
	if _, err := d.App.Outcome(); !d.Exited || !errors.Is(err, expired) {
		t.Errorf("exited is %v, with %v", d.Exited, err)
	}
}

func TestRandomKeysAndSizesKeepTheFrameAndDeleteNothing(t *testing.T) {
	keys := strings.Fields("j k G g pgdown enter enter esc esc space space D u U f s + - p r x b a K W S ? d [ ] / ! shop e v v c 1 6 tab up")
	for seed := range uint64(10) {
		random, d := rand.New(rand.NewPCG(seed, 0)), openCluster(t, nil)
		for range 150 {
			if d.Paused = random.IntN(3) == 0; random.IntN(10) == 0 {
				d.Resize(50+random.IntN(100), 14+random.IntN(20))
			}
			d.Press(keys[random.IntN(len(keys))])
			d.Fits()
		}
		if d.Resume(); d.deleted != "" {
			t.Errorf("seed %d deleted %q", seed, d.deleted)
		}
	}
}

// In a large group, edits and listings take other paths.
func TestALargeGroup(t *testing.T) {
	const revisions = 3 * entriesPerPart
	d := openCluster(t, func(c *cluster, _ *Config) {
		var tags []string
		for i := range revisions / 4 {
			tags = append(tags, fmt.Sprintf("t%d:%[1]da %[1]db %[1]dc %[1]dd", i))
		}
		snapshotBuilder{c.snapshot}.stream("large", "app", 10*mib, tags...)
	})
	d.Paused = true
	d.Press("space j space u u / large/ enter D")
	d.Resume().Sees("1 of 12,288", "Marked 9,216 revisions")
	if rows := d.reviewer.list.Rows; !slices.IsSorted(rows) || len(slices.Compact(slices.Clone(rows))) != revisions {
		t.Error("the rows are not each entry once, in order")
	}
	d.Press("u u")
	d.Sees("nothing to undo", "3,077 of 12,305 revisions")
}
