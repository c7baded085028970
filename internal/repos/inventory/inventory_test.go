package inventory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/repos/repostest"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const day = 24 * time.Hour

// site is a registry, and a machine that reviews it a day later each time.
type site struct {
	*repostest.Registry
	t        *testing.T
	options  Options
	snapshot model.Snapshot
	now      time.Time
}

func newSite(t *testing.T) *site {
	s := &site{Registry: repostest.New(), t: t, now: time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)}
	s.Clock = func() time.Time { return s.now }
	s.options = Options{Adapter: s.Registry, AgeFromBuilt: true, Workers: 4, CacheFolder: filepath.Join(t.TempDir(), "cache"), SeenFile: filepath.Join(t.TempDir(), "seen.json")}
	s.snapshot.Cluster = model.RegistryCluster("registry.example")
	return s
}

func (s *site) push(name string, daysOld time.Duration) model.Digest {
	return s.Push(name, s.Image(name, s.now.Add(-daysOld*day)))
}

func (s *site) use(text string) {
	s.snapshot.References = append(s.snapshot.References, model.Reference{User: &model.User{}, Text: text})
}

func (s *site) review(keep int, pins ...model.Pin) *prune.Review {
	s.t.Helper()
	s.now = s.now.Add(day)
	snapshot := s.snapshot
	fixture.Must(s.t, New(s.options).Fill(s.t.Context(), &snapshot, nil))
	return prune.New(&snapshot, model.Policy{KeepYoungerThan: model.Duration(time.Hour), Pins: pins, Rules: []model.TagRule{{Tags: []model.Glob{"pr-*"}, KeepTags: &keep}}})
}

func going(review *prune.Review) string {
	var tags []string
	for _, work := range review.Manifests() {
		for _, tag := range work.Tags {
			name, _, _ := strings.Cut(tag, "sha256-")
			tags = append(tags, work.Repository.String()+":"+name)
		}
	}
	slices.Sort(tags)
	return strings.Join(tags, " ")
}

func TestWhatGoes(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(s *site, first model.Digest)
		want    string
	}{
		"nothing holds it":    {func(*site, model.Digest) {}, "a/b/c:pr-1"},
		"a workload's tag":    {func(s *site, _ model.Digest) { s.use("other.example/a/b/c:pr-1") }, ""},
		"after a variable":    {func(s *site, _ model.Digest) { s.use("5000/a/b/c:pr-1") }, ""},
		"a workload's digest": {func(s *site, d model.Digest) { s.use("other.example/a/b/c@" + d.String()) }, ""},
		"an untagged index in use": {func(s *site, d model.Digest) {
			s.use("other.example/a/b/c@" + s.Push("a/b/c", s.Index(d)).String())
		}, ""},
		"a sibling":                    {func(s *site, d model.Digest) { s.Push("a/b/c:prod", d) }, ""},
		"a sibling, where tags can go": {func(s *site, d model.Digest) { s.Can.Untag = model.UntagEndsLast; s.Push("a/b/c:prod", d) }, "a/b/c:pr-1"},
		"the last tag of a platform":   {func(s *site, d model.Digest) { s.Can.Untag = model.UntagEndsLast; s.Push("a/b/c:v1", s.Index(d)) }, ""},
		"a copy in another repository": {func(s *site, d model.Digest) { s.Push("app:prod", d) }, "a/b/c:pr-1"},
		"a new signature follows":      {func(s *site, d model.Digest) { s.push("a/b/c:"+repostest.SignatureTag(d), -1) }, "a/b/c: a/b/c:pr-1"},
		"a manifest that is no JSON":   {func(s *site, _ model.Digest) { s.Content[s.push("a/b/c:odd", 1)] = []byte("<html>") }, ""},
		"a tag that is listed, but 404": {func(s *site, _ model.Digest) {
			s.Repos[model.RepositoryName("a/b/c")].Tags["odd"] = fixture.Digest("x")
		}, ""},
		"a mirror": {func(s *site, _ model.Digest) {
			s.snapshot.Mirrors = []model.Mirror{{Source: "quay.io/x", Mirrors: []string{"mirror.example/a/b"}}}
		}, ""},
		"an unknown age takes no place": {func(s *site, _ model.Digest) { s.Push("a/b/c:pr-3", s.Image("reproducible", time.Unix(0, 0))) }, "a/b/c:pr-1"},
		"a tie keeps both":              {func(s *site, _ model.Digest) { s.push("a/b/c:pr-3", 5) }, "a/b/c:pr-1"},
		"an index is as new as its newest platform": {func(s *site, d model.Digest) {
			s.Push("a/b/c:pr-1", s.Index(d, s.push("a/b/c", 2)))
		}, "a/b/c:pr-2"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			first := s.push("a/b/c:pr-1", 9)
			s.push("a/b/c:pr-2", 5)
			c.arrange(s, first)
			fixture.Same(t, c.want, going(s.review(1)))
		})
	}
}

func TestPinsHoldAtAnyDepth(t *testing.T) {
	s := newSite(t)
	for _, path := range []string{"app", "docker.io/library/app", "team/app"} {
		s.push(path+":pr-1", 9)
	}
	fixture.Same(t, "team/app:pr-1", going(s.review(0, model.Pin{Ref: "registry.example/app:pr-*"}, model.Pin{Ref: "docker.io/library/app:pr-1"})))
}

func TestAgesCountFromFirstSight(t *testing.T) {
	s := newSite(t)
	s.options.AgeFromBuilt = false
	s.push("app:pr-1", 9)
	s.push("app:pr-2", 5)
	fixture.Same(t, "", going(s.review(0)))
	fixture.Same(t, "", going(s.review(1))) // they were first seen together
	s.push("app:pr-0", 90)
	fixture.Same(t, "app:pr-1 app:pr-2", going(s.review(1)))
	s.options.AgeFromBuilt = true
	fixture.Same(t, "app:pr-1 app:pr-2", going(s.review(1))) // pr-0 appeared last
}

func TestASecondReviewDownloadsNothing(t *testing.T) {
	s, requests := newSite(t), map[string]int{}
	s.Before = func(r repostest.Request) error { requests[r.Method]++; return nil }
	s.push("app:pr-1", 9)
	s.push("app:pr-2", 5)
	s.review(1)
	fixture.Same(t, map[string]int{"Repositories": 1, "List": 1, "Manifest": 2, "Config": 2}, requests)
	clear(requests)
	fixture.Same(t, "app:pr-1", going(s.review(1)))
	fixture.Same(t, map[string]int{"Repositories": 1, "List": 1, "Resolve": 2}, requests)
}

func TestACacheOverItsLimitLosesOnlyItsOldestFiles(t *testing.T) {
	s := newSite(t)
	pushed := s.push("app:pr-1", 9)
	reader := New(s.options)
	reader.cache.limit = subfolders * 10_000
	fresh := reader.cache.path(pushed)
	old, foreign := fresh[:len(fresh)-8]+"00000000", filepath.Join(filepath.Dir(fresh), "notes.txt")
	fixture.Must(t, os.MkdirAll(filepath.Dir(fresh), 0o700))
	for _, path := range []string{old, foreign} {
		fixture.Must(t, os.WriteFile(path, make([]byte, 10_000), 0o600))
		fixture.Must(t, os.Chtimes(path, s.now, s.now))
	}
	fixture.Must(t, reader.Fill(t.Context(), &s.snapshot, nil))
	for path, stays := range map[string]bool{fresh: true, old: false, foreign: true} {
		if _, err := os.Stat(path); (err == nil) != stays {
			t.Errorf("%s: stays = %t, error %v", path, stays, err)
		}
	}
}

func TestFirstSeenRecordOfVersion1(t *testing.T) {
	s := newSite(t)
	sample, err := os.ReadFile("testdata/first-seen-v1.json")
	fixture.Must(t, err)
	fixture.Must(t, os.WriteFile(s.options.SeenFile, sample, 0o600))
	reader := New(s.options)
	fixture.Must(t, reader.loadSeen())
	want := seenTag{Digest: model.DigestOf(nil), Seen: time.Date(2025, 2, 2, 3, 0, 5, 0, time.UTC), After: time.Date(2025, 2, 1, 3, 0, 0, 0, time.UTC)}
	fixture.Same(t, want, reader.seen.Repositories[model.RepositoryName("team/tools/lint")].Tags["pr-7"])

	for content, message := range map[string]string{string(sample[:90]): "move it away", "[]": "move it away", strings.Replace(string(sample), "/v1", "/v9", 1): "use a newer one"} {
		fixture.Must(t, os.WriteFile(s.options.SeenFile, []byte(content), 0o600))
		if err := reader.loadSeen(); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s gives %v", content, err)
		}
	}
}
