package policy

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// shop has the revisions latest#1 to #5 and the tags commit-1 to commit-3, each
// as many days old as its number.
func shop() *model.Snapshot {
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	s := &model.Snapshot{Taken: now, Pruner: &model.ScheduledPruner{KeepTagRevisions: 3}}
	stream := model.Stream{Name: model.StreamName{Namespace: "shop", Name: "api"}, Created: now.Add(-99 * day), Tags: []model.Tag{{Name: "latest"}}}
	push := func(label string, days int) model.Revision {
		image := model.Image{Digest: model.DigestOf([]byte(label)), Created: now.Add(-time.Duration(days) * day), Managed: true}
		s.Images = append(s.Images, image)
		return model.Revision{Digest: image.Digest, Created: image.Created}
	}
	for n := 1; n <= 5; n++ {
		stream.Tags[0].Revisions = append(stream.Tags[0].Revisions, push(fmt.Sprint(n), n))
		if name := fmt.Sprint("commit-", n); n <= 3 {
			stream.Tags = append(stream.Tags, model.Tag{Name: name, Revisions: []model.Revision{push(name, n)}})
		}
	}
	s.Streams = []model.Stream{stream}
	return s
}

func going(review *prune.Review) string {
	var names []string
	for e := range prune.Entry(review.Len()) {
		if row := review.Row(e); isDeleted(row) {
			names = append(names, strings.TrimSuffix(strings.TrimPrefix(fmt.Sprint(row.Tag, "#", row.Position), "latest"), "#1"))
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func decide(t *testing.T, o Options, snapshot *model.Snapshot, approval *prune.Approval) (*Layers, *prune.Review) {
	t.Helper()
	o.PinsFile = func(model.Cluster) string { return "" }
	layers, err := Open(o)
	fixture.Must(t, err)
	review, err := layers.Decide(snapshot, approval)
	fixture.Must(t, err)
	return layers, review
}

func signOff(t *testing.T, review *prune.Review, own string, o Options) (*Layers, *prune.Review) {
	t.Helper()
	o.Signed = &Signed{Policy: review.Policy(), Name: own}
	return decide(t, o, review.Snapshot(), prune.Approve(review.Plan()))
}

const oneCommit = "{tags: [commit-*], keepTags: 1}"

func TestAnEditHoldsAtReloadDuringARunAndAtApply(t *testing.T) {
	three := Flags{KeepTagRevisions: new(3)}
	pruneTags := Flags{Tags: model.TagRule{Tags: []model.Glob{"commit-*"}, KeepTags: new(1)}}
	for name, c := range map[string]struct {
		flags         Flags
		before, after string
		// reloaded is given where a reload deletes more than was approved.
		want, reloaded string
	}{
		"no edit":                  {want: "#4 #5"},
		"a count is written":       {after: "keepTagRevisions: 4", want: "#5"},
		"a count is raised":        {before: "keepTagRevisions: 3", after: "keepTagRevisions: 4", want: "#5"},
		"a low count is removed":   {before: "keepTagRevisions: 1", want: "#4 #5"},
		"a count is lowered":       {after: "keepTagRevisions: 2", want: "#4 #5", reloaded: "#3 #4 #5"},
		"an age is raised":         {after: "keepYoungerThan: 100h", want: "#5"},
		"a flag won":               {flags: three, before: "keepTagRevisions: 5", after: "keepTagRevisions: 5", want: "#4 #5"},
		"lowered under a flag":     {flags: three, before: "keepTagRevisions: 3", after: "keepTagRevisions: 1", want: "#4 #5"},
		"raised over a flag":       {flags: three, before: "keepTagRevisions: 3", after: "keepTagRevisions: 4", want: "#5"},
		"a rule is added":          {after: "rules: [{streams: [shop], keepTagRevisions: 9}]"},
		"keepTags is raised":       {before: "rules: [" + oneCommit + "]", after: "rules: [{tags: [commit-*], keepTags: 2}]", want: "#4 #5 commit-3"},
		"a rule is removed":        {before: "rules: [" + oneCommit + "]", want: "#4 #5"},
		"a rule is narrowed":       {before: "rules: [{keepTagRevisions: 1}]", after: "rules: [{streams: [ci], keepTagRevisions: 1}]", want: "#4 #5"},
		"the flags' rule stays":    {flags: pruneTags, before: "rules: [{tags: [v*]}]", want: "#4 #5 commit-2 commit-3"},
		"a rule shields from that": {flags: pruneTags, after: "rules: [{tags: [commit-2]}]", want: "#4 #5 commit-3"},
	} {
		t.Run(name, func(t *testing.T) {
			path := fixture.Save(t, "p.yaml", policyTop+c.before)
			layers, review := decide(t, Options{Name: path, Flags: c.flags}, shop(), nil)
			watch := layers.Watch(review)
			_, err := watch(nil)
			fixture.Must(t, err)
			fixture.Must(t, os.WriteFile(path, []byte(policyTop+c.after), 0o600))

			reloaded, err := layers.Redecide(review)
			fixture.Must(t, err)
			fixture.Same(t, cmp.Or(c.reloaded, c.want), going(reloaded))

			policy := review.Policy()
			policy.Pins, err = watch(nil)
			fixture.Must(t, err)
			fixture.Same(t, c.want, going(prune.Approve(review.Plan()).Narrow(review.Snapshot(), policy)))

			_, applied := signOff(t, review, path, Options{Name: path})
			fixture.Same(t, c.want, going(applied))
			_, applied = signOff(t, review, path, Options{Name: fixture.Save(t, "other.yaml", policyTop)})
			fixture.Same(t, c.want, going(applied))
		})
	}
}

func TestARaisedImagePrunerHolds(t *testing.T) {
	layers, review := decide(t, Options{Name: Cluster}, shop(), nil)
	watch := layers.Watch(review)
	review.Snapshot().Pruner.KeepTagRevisions = 4
	pins, err := watch(review.Snapshot().Pruner)
	fixture.Must(t, err)
	fixture.Same(t, 1, len(pins))
	_, applied := signOff(t, review, Cluster, Options{Name: Cluster})
	fixture.Same(t, "#5", going(applied))
	_, err = watch(nil)
	fixture.Fails(t, err, "ImagePruner")
}

func TestAMarkGivesWayOnlyToARaisedSetting(t *testing.T) {
	path := fixture.Save(t, "p.yaml", policyTop)
	_, review := decide(t, Options{Name: path}, shop(), nil)
	review.Mark(review.Find(model.Target{Digest: model.DigestOf([]byte("2")).String()}))
	for edit, want := range map[string]string{"rules: [{streams: [ci], keepTagRevisions: 9}]": "#2 #4 #5", "keepTagRevisions: 4": "#5"} {
		fixture.Must(t, os.WriteFile(path, []byte(policyTop+edit), 0o600))
		_, applied := signOff(t, review, path, Options{Name: path})
		fixture.Same(t, want, going(applied))
	}
}

func TestAPlanThatRecordsNoBasis(t *testing.T) {
	flags := Flags{Tags: model.TagRule{Tags: []model.Glob{"commit-*"}, KeepTags: new(2)}}
	path := fixture.Save(t, "p.yaml", policyTop+"rules: [{tags: [latest], keepTagRevisions: 2}]")
	_, review := decide(t, Options{Name: path, Flags: flags}, shop(), nil)
	policy := review.Policy()
	policy.Basis = nil
	for text, want := range map[string]string{
		fixture.Load(t, path): "#3 #4 #5 commit-3", policyTop: "#4 #5 commit-3", policyTop + "keepTagRevisions: 4": "#5 commit-3",
	} {
		fixture.Must(t, os.WriteFile(path, []byte(text), 0o600))
		_, applied := signOff(t, review.WithPolicy(policy), path, Options{Name: path})
		fixture.Same(t, want, going(applied))
	}
}

func TestAnotherCountOnASavedPlan(t *testing.T) {
	_, review := decide(t, Options{}, shop(), nil)
	layers, review := signOff(t, review, "", Options{})
	for _, step := range []struct {
		by   int
		want string
	}{{+1, "#5"}, {+1, ""}, {-1, "#5"}, {-1, "#4 #5"}, {-1, "#4 #5"}, {+1, "#5"}} {
		policy := review.Policy()
		policy.KeepTagRevisions += step.by
		var err error
		review, err = layers.Redecide(review.WithPolicy(policy))
		fixture.Must(t, err)
		fixture.Same(t, step.want, going(review))
	}
}

func TestAKindThatIsNoLongerSkippedIsRead(t *testing.T) {
	path := fixture.Save(t, "p.yaml", policyTop+"skipKinds: [a.example, b.example]")
	layers, _ := decide(t, Options{Name: path}, shop(), nil)
	fixture.Must(t, os.WriteFile(path, []byte(policyTop+"skipKinds: [b.example, c.example]"), 0o600))
	kinds, err := layers.SkipKinds()
	fixture.Must(t, err)
	fixture.Same(t, []string{"b.example"}, kinds)
}
