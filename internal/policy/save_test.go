package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

var oneNumbered = []model.TagRule{{Streams: []model.Glob{"shop/*"}, Tags: suggest.Patterns("commit-#"), KeepTags: new(1)}}

const oneNumberedText = "  # Tags like commit-#\n  - streams: [shop/*]\n    tags:\n      - commit-[0-9]\n    keepTags: 1\n"

func TestSaveKeepsTheFileAndAddsAfterItsRules(t *testing.T) {
	const own = "rules:\n  # releases\n  - tags: [v*] # all of them\n"
	const pins = "pins:\n  - ref: shop/api:commit-3 # audit\n"
	path := fixture.Save(t, "p.yaml", "# ours\n"+policyTop+"keepTagRevisions: 4 # agreed\n"+own+pins)
	layers, review := decide(t, Options{Name: path}, shop(), nil)
	inForce := review.Policy()
	inForce.KeepTagRevisions = 2
	fixture.Must(t, layers.Save(path, inForce, oneNumbered))
	fixture.Same(t, "# ours\n"+policyTop+"keepTagRevisions: 2 # agreed\n"+own+oneNumberedText+pins, fixture.Load(t, path))
	review, err := layers.Redecide(review)
	fixture.Must(t, err)
	fixture.Same(t, "#3 #4 #5 commit-2", going(review))
}

func TestSaveKeepsTheCommentsOfJSON(t *testing.T) {
	path := fixture.Save(t, "p.json", "{\n\"apiVersion\": \"prune-review/v1\", \"kind\": \"Policy\",\n// agreed\n\"keepTagRevisions\": 4, // by all\n}")
	layers, review := decide(t, Options{Name: path}, shop(), nil)
	fixture.Must(t, layers.Save(path, suggest.Apply(review.Policy(), []suggest.Way{{KeepTagRevisions: 2, Picked: true}}), oneNumbered))
	_, review = decide(t, Options{Name: path}, shop(), nil)
	fixture.Same(t, "#3 #4 #5 commit-2 commit-3", going(review))
	fixture.Same(t, 2, strings.Count(fixture.Load(t, path), "//"))
}

func TestTheSavedFileKeepsWhatWasKeptWhenItWasTried(t *testing.T) {
	for name, c := range map[string]struct {
		options Options
		pruner  int
		want    string
	}{
		"the default":              {Options{}, 3, ""},
		"a flag that keeps more":   {Options{Flags: Flags{KeepTagRevisions: new(5), KeepYoungerThan: new(model.Duration(day))}}, 3, "keepTagRevisions: 5\nkeepYoungerThan: 1d\n"},
		"a flag that keeps less":   {Options{Flags: Flags{KeepTagRevisions: new(1)}}, 3, ""},
		"the ImagePruner's values": {Options{Name: Cluster}, 5, "keepTagRevisions: 5\nkeepYoungerThan: 0s\n"},
	} {
		t.Run(name, func(t *testing.T) {
			path, snapshot := filepath.Join(t.TempDir(), "new.yaml"), shop()
			snapshot.Pruner.KeepTagRevisions = c.pruner
			layers, review := decide(t, c.options, snapshot, nil)
			fixture.Must(t, layers.Save(path, review.Policy(), oneNumbered))
			fixture.Same(t, policyTop+c.want+"rules:\n"+oneNumberedText, fixture.Load(t, path))
			followed, err := layers.Redecide(review)
			fixture.Must(t, err)
			fixture.Same(t, strings.TrimSpace(going(review)+" commit-2 commit-3"), strings.TrimSpace(going(followed)))
		})
	}
}

func TestSaveElsewhereCopiesTheNamedPolicy(t *testing.T) {
	const text = policyTop + "pins:\n  - ref: shop/api:commit-3\n"
	named, other := fixture.Save(t, "p.yaml", text), fixture.Save(t, "other.yaml", policyTop)
	layers, review := decide(t, Options{Name: named}, shop(), nil)
	fixture.Fails(t, layers.Save(other, review.Policy(), oneNumbered), "tried under")
	fixture.Same(t, policyTop, fixture.Load(t, other))
	fixture.Must(t, os.Remove(other))
	fixture.Must(t, layers.Save(other, review.Policy(), oneNumbered))
	fixture.Same(t, text+"rules:\n"+oneNumberedText, fixture.Load(t, other))
	fixture.Same(t, text, fixture.Load(t, named))
}

func TestSaveLeavesASettingThatWasRaisedMeanwhile(t *testing.T) {
	path := fixture.Save(t, "p.yaml", policyTop)
	layers, review := decide(t, Options{Name: path}, shop(), nil)
	fixture.Must(t, os.WriteFile(path, []byte(policyTop+"keepTagRevisions: 5\n"), 0o600))
	fixture.Must(t, layers.Save(path, suggest.Apply(review.Policy(), []suggest.Way{{KeepTagRevisions: 1, Picked: true}}), nil))
	fixture.Same(t, policyTop+"keepTagRevisions: 5\n", fixture.Load(t, path))
}

func TestRemovePin(t *testing.T) {
	const first, second = "  # for the audit\n  - ref: shop/api:commit-1\n", "  - ref: shop/api:commit-2 # why not\n"
	path := fixture.Save(t, "p.yaml", policyTop+"pins: # ours\n"+first+second+"# the end\nkeepTagRevisions: 4\n")
	layers, review := decide(t, Options{Name: path}, shop(), nil)
	for i, left := range []string{first, ""} {
		_, err := layers.RemovePin(model.Cluster{}, review.Policy().Pins[1-i])
		fixture.Must(t, err)
		fixture.Same(t, policyTop+"pins: # ours\n"+left+"# the end\nkeepTagRevisions: 4\n", fixture.Load(t, path))
	}
	_, err := layers.RemovePin(model.Cluster{}, review.Policy().Pins[0])
	fixture.Fails(t, err, "has the pin shop/api:commit-1")
}

func TestAReasonCitesItsSource(t *testing.T) {
	path := fixture.Save(t, "p.yaml", policyTop+"keepTagRevisions: 4\nrules:\n  - tags: [commit-1]\n    keepTagRevisions: 2\n  - "+oneCommit+"\npins:\n  - ref: shop/api:commit-3\n")
	sources := func(review *prune.Review, tag model.Glob) map[model.Rule]string {
		found := map[model.Rule]string{}
		for _, check := range review.Explain(review.Find(model.Target{Stream: fixture.Stream("shop/api"), Tag: tag})[0]).Checks {
			if check.Source != "" {
				found[check.Rule] = check.Source
			}
		}
		return found
	}
	const revisions, age = model.RuleKeepTagRevisions, model.RuleKeepYoungerThan
	check := func(review *prune.Review, tag model.Glob, rule model.Rule, want string) {
		t.Helper()
		fixture.Same(t, want, sources(review, tag)[rule])
	}
	layers, review := decide(t, Options{Name: path}, shop(), nil)
	check(review, "latest", revisions, "p.yaml:3")
	check(review, "latest", age, "default")
	check(review, "commit-1", revisions, "p.yaml:5")
	check(review, "commit-3", model.RulePruneTags, "p.yaml:7")
	check(review, "commit-3", model.RulePinned, "p.yaml:9")

	tried, err := layers.Redecide(review.WithPolicy(suggest.Apply(review.Policy(), []suggest.Way{{KeepTagRevisions: 1, Picked: true}})))
	fixture.Must(t, err)
	check(tried, "latest", revisions, "not saved")
	_, signed := signOff(t, review, path, Options{Name: path})
	check(signed, "commit-2", model.RuleKeepTags, "the saved plan")
	_, review = decide(t, Options{Name: path, Flags: Flags{KeepTagRevisions: new(2)}}, shop(), nil)
	check(review, "latest", revisions, "")
	_, review = decide(t, Options{Name: Cluster}, shop(), nil)
	check(review, "latest", revisions, "the ImagePruner")
}
