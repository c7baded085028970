package suggest

import (
	"slices"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/suggest/suggesttest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var machineNames = []struct {
	name, template string
	kind           Kind
}{
	{"3fa9c1d", "<hex7>", Commit},
	{"1234567", "<hex7>", Commit},
	{"3fa9c1d0", "<hex8>", Commit},
	{strings.Repeat("3fa9c1d0", 5), "<hex40>", Commit},
	{"commit-3fa9c1d", "commit-<hex7>", Commit},
	{"sha-3fa9c1d", "sha-<hex7>", Commit},
	{"main_3fa9c1d07ab3", "main_<hex12>", Commit},
	{"3fa9c1d-arm64", "<hex7>-arm64", Commit},
	{"217-3fa9c1d", "<n>-<hex7>", Commit},
	{"main-217-3fa9c1d", "main-<n>-<hex7>", Commit},
	{"main-3fa9c1d-1704067200", "main-<hex7>-<hex10>", Commit},
	{"20240115-3fa9c1d", "<yyyymmdd>-<hex7>", Commit},
	{"1.4.2-g3fa9c1d", "#.#.#-g<hex7>", Commit},
	{"v1.14.2-27-g3fa9c1d", "v#.##.#-<n>-g<hex7>", Commit},
	{"1.4.2-SNAPSHOT-3fa9c1d", "#.#.#-SNAPSHOT-<hex7>", Commit},
	{"feature-new-cart-3fa9c1d", "feature-*-<hex7>", Commit},
	{"pr-12", "pr-<n>", PullRequest},
	{"PR12", "PR<n>", PullRequest},
	{"mr_7", "mr_<n>", PullRequest},
	{"pr-12-3fa9c1d", "pr-<n>-<hex7>", PullRequest},
	{"pr-12-3", "pr-<n>-#", PullRequest},
	{"build-0042", "build-<n>", Build},
	{"build.42", "build.<n>", Build},
	{"pipeline-123456789", "pipeline-#########", Build},
	{"develop-88", "develop-<n>", Build},
	{"4711", "####", Number},
	{"20240115", "<yyyymmdd>", Date},
	{"2024-01-15", "<yyyy-mm-dd>", Date},
	{"nightly-20240115", "nightly-<yyyymmdd>", Date},
	{"20240115-093000", "<yyyymmdd>-######", Date},
	{"20240115093000", "<yyyymmdd>######", Date},
	{"20240115T093000Z", "<yyyymmdd>T######Z", Date},
	{"2024-01-15_09-30", "<yyyy-mm-dd>_##-##", Date},
}

func TestMachineMadeNames(t *testing.T) {
	for _, c := range machineNames {
		got := shapeOf(c.name)
		if got.template != c.template || got.kind != c.kind {
			t.Errorf("%s is %q (%s), want %q (%s)", c.name, got.template, got.kind, c.template, c.kind)
		}
		rule := model.TagRule{Tags: Patterns(got.template)}
		if !rule.MatchesTag(c.name) {
			t.Errorf("%s does not match its own patterns %s", c.name, rule.Tags)
		}
		if i := slices.IndexFunc(suggesttest.HumanNames, rule.MatchesTag); i >= 0 {
			t.Errorf("the patterns of %s catch %s", c.name, suggesttest.HumanNames[i])
		}
		fixture.Same(t, []string{c.template, "v*"}, Templates(append(rule.Tags, "v*")))
	}
}

func TestNamesThatPeopleChose(t *testing.T) {
	for _, name := range suggesttest.HumanNames {
		if got := shapeOf(name); got.kind.MachineMade() {
			t.Errorf("%s counts as one of the %s", name, got.kind)
		}
	}
}

func TestFamilies(t *testing.T) {
	c := suggesttest.NewCluster()
	c.Push("ci/app", slices.Concat(suggesttest.Hashes("commit-%s", 7, 4), suggesttest.Series("pr-%d", 9, 3), []string{"v1.0", "v1.1", "latest"})...)
	c.Push("ci/few-numbers", suggesttest.Series("%d", 118, 5)...)
	c.Push("ci/years", suggesttest.Series("%d", 1995, 30)...)
	c.Push("ci/numbers", suggesttest.Series("%d", 118, 20)...)
	c.Push("ci/released-with-hash", suggesttest.Series("1.4.%d-g3fa9c1d", 0, 8)...)
	c.Push("ci/described", suggesttest.Hashes("1.4.2-g%s", 7, 6)...)
	fixture.Same(t, []Family{
		{"releases", Release, 45, 450 * mib}, {"###", Number, 20, 200 * mib}, {"#.#.#-g<hex7>", Commit, 6, 60 * mib},
		{"commit-<hex7>", Commit, 4, 40 * mib}, {"pr-<n>", PullRequest, 3, 30 * mib}, {"named tags", Named, 1, 10 * mib},
	}, Families(c.Review(), prune.Cluster))
}

func TestGoals(t *testing.T) {
	for text, want := range map[string]int64{"200": 200, "1Ki": 1024, "80%": 120, "92%": 0, "99.5%": 0} {
		goal, err := ParseGoal(text)
		fixture.Must(t, err)
		fixture.Same(t, want, goal.ToFree(920, 1000))
	}
	for _, text := range []string{"0%", "-5%", "101%", "NaN%", "%", "much"} {
		_, err := ParseGoal(text)
		fixture.Fails(t, err, text)
	}
}
