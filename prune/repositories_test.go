package prune

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

// pullRequests is any registry, with shop/api:pr-1 as A and pr-2 as B. The policy keeps one such tag.
func pullRequests(untag model.UntagEffect) *fixture {
	f := newFixture()
	f.Registry = &model.Registry{Untagged: map[model.StreamName][]model.Digest{}, Subjects: map[model.Digest]model.Digest{}}
	f.Cluster, f.Registry.Untag = model.RegistryCluster(host), untag
	f.push("shop/api:pr-1", "A", 9*oneDay)
	f.push("shop/api:pr-2", "B", 5*oneDay)
	f.policy.Rules = []model.TagRule{{Tags: []model.Glob{"pr-*"}, KeepTags: new(1)}}
	return f
}

func (f *fixture) leaveUntagged(repository, label string) {
	name := model.RepositoryName(repository)
	f.stream(repository)
	f.Registry.Untagged[name] = append(f.Registry.Untagged[name], digestOf(label))
}

// refer stores a manifest that is about another.
func (f *fixture) refer(label, subject string) {
	f.image("shop/api", label, 3*oneDay)
	f.Registry.Subjects[digestOf(label)] = digestOf(subject)
}

// going is "removed tags | deleted manifests".
func (f *fixture) going(r *Review) string {
	var tags []string
	var manifests []model.Digest
	for _, work := range r.Manifests() {
		tags = append(tags, work.Tags...)
		if !work.Stays {
			manifests = append(manifests, work.Digest)
		}
	}
	slices.Sort(tags)
	return strings.TrimSpace(strings.Join(tags, " ") + " | " + f.names(manifests))
}

const nothingGoes, aGoes = "|", "pr-1 | A"

func TestWhatAnyRegistryLoses(t *testing.T) {
	nothing := func(*fixture) {}
	// Each case has what goes where a tag cannot go alone, where a manifest ends with its last tag, and where it stays.
	type outcomes [3]string
	all := func(want string) outcomes { return outcomes{want, want, want} }
	for name, c := range map[string]struct {
		build func(*fixture)
		want  outcomes
	}{
		"the older tag":   {nothing, all(aGoes)},
		"a kept sibling":  {func(f *fixture) { f.tag("shop/api:v1", "A", oneDay) }, outcomes{nothingGoes, "pr-1 |", "pr-1 |"}},
		"only untagging":  {func(f *fixture) { f.policy.UntagOnly = true }, outcomes{nothingGoes, nothingGoes, "pr-1 |"}},
		"a missing image": {func(f *fixture) { f.tag("shop/api:v1", "X", oneDay) }, all(aGoes)},
		"a kept earlier revision of another tag": {
			func(f *fixture) { f.tag("shop/api:v1", "A", 2*oneDay); f.push("shop/api:v1", "V", oneDay) }, outcomes{nothingGoes, nothingGoes, "pr-1 |"},
		},
		"a kept index above it": {
			func(f *fixture) { f.index("shop/api", "I", oneDay, "A"); f.tag("shop/api:v1", "I", oneDay) }, outcomes{nothingGoes, nothingGoes, "pr-1 |"},
		},
		"another repository has it untagged": {func(f *fixture) { f.leaveUntagged("blog/web", "A") }, all(aGoes)},
		"two tags built at one time": {func(f *fixture) {
			f.tagNamed("shop/api:pr-1").Age = model.AgeBuilt
			f.tagNamed("shop/api:pr-1").Revisions[0].Created = today.Add(-5 * oneDay)
		}, all(nothingGoes)},

		"an untagged manifest": {func(f *fixture) { f.image("shop/api", "U", oneDay); f.leaveUntagged("shop/api", "U") }, all("pr-1 | A U")},
		"one of no known age": {func(f *fixture) {
			f.image("shop/api", "U", oneDay).Created = time.Time{}
			f.leaveUntagged("shop/api", "U")
		}, all(aGoes)},
		"one that an excluded repository has too": {func(f *fixture) {
			f.image("shop/api", "U", oneDay)
			f.leaveUntagged("shop/api", "U")
			f.leaveUntagged("blog/web", "U")
			f.policy.Exclude = []model.Glob{"blog/*"}
		}, all(aGoes)},

		"a referrer of what goes":  {func(f *fixture) { f.refer("R", "A"); f.leaveUntagged("shop/api", "R") }, all("pr-1 | A R")},
		"a referrer of what stays": {func(f *fixture) { f.refer("R", "B"); f.leaveUntagged("shop/api", "R") }, all(aGoes)},
		"a referrer of what stays untagged elsewhere": {
			func(f *fixture) {
				f.refer("R", "A")
				f.leaveUntagged("shop/api", "R")
				f.leaveUntagged("blog/web", "A")
			}, all(aGoes),
		},
		"a tagged referrer of what stays": {func(f *fixture) { f.refer("R", "B"); f.tag("shop/api:pr-0", "R", 20*oneDay) }, all(aGoes)},
	} {
		t.Run(name, func(t *testing.T) {
			for untag, want := range c.want {
				f := pullRequests(model.UntagEffect(untag))
				c.build(f)
				r := f.review()
				if got, narrowed := f.going(r), f.going(Approve(r.Plan()).Narrow(f.snapshot(), f.policy)); got != want || narrowed != want {
					t.Errorf("untag effect %d: got %q, and %q under its own plan, want %q", untag, got, narrowed, want)
				}
			}
		})
	}
}

func TestAnEarlierRevisionStaysWhileAnotherTagHasItsManifest(t *testing.T) {
	f := pullRequests(model.UntagKeepsDigest)
	f.policy.KeepTagRevisions = 1
	f.tag("shop/api:v1", "B", 2*oneDay)
	f.push("shop/api:v1", "V", oneDay)
	r := f.review()
	earlier := r.Find(model.Target{Stream: streamName("shop/api"), Tag: "v1"})[1]
	if !slices.ContainsFunc(r.Reasons(earlier), func(why model.Reason) bool {
		return why.Rule == model.RuleSharesManifest && why.Detail == "the tag pr-2"
	}) {
		t.Errorf("its reasons are %v", r.Reasons(earlier))
	}
}

func TestATagThatWasPushedAgainAfterTheReviewStays(t *testing.T) {
	f := pullRequests(model.CannotUntag)
	approval := Approve(f.review().Plan())
	f.tagNamed("shop/api:pr-1").Revisions = nil
	f.tag("shop/api:pr-1", "A", -time.Minute)
	f.Taken = today.Add(oneDay)
	if got := f.going(approval.Narrow(f.snapshot(), f.policy)); got != nothingGoes {
		t.Errorf("got %q", got)
	}
}

func TestEachSpellingOfARepositoryHoldsIt(t *testing.T) {
	for repository, texts := range map[string][]string{
		"shop/api":             {"any.example/shop/api", "shop/api", "mirror/shop/api"},
		"quay.example/old/api": {"quay.example/old/api"},
		"library/api":          {"api", "docker.io/api"},
	} {
		for _, text := range texts {
			f := pullRequests(model.CannotUntag)
			f.Streams[0].Name = model.RepositoryName(repository)
			f.use(text + ":pr-1")
			if got := f.going(f.review()); got != nothingGoes {
				t.Errorf("%s:pr-1 lets %s lose %q", text, repository, got)
			}
		}
	}
}

func TestNamedManifests(t *testing.T) {
	f := pullRequests(model.CannotUntag)
	f.use(pinTo("shop/api", "in a pull"))
	f.use(digestOf("alone").String())
	f.mention("run --image=" + pinTo("shop/api", "in a text"))
	f.use(pinTo("shop/api", "in a record")).Strength = model.Record
	f.use(host + "/shop/api:sha-1")
	want := map[model.ManifestRef]bool{}
	for _, label := range []string{"in a pull", "alone", "in a text"} {
		want[model.ManifestRef{Repository: streamName("shop/api"), Digest: digestOf(label)}] = true
	}
	if diff := cmp.Diff(want, NamedManifests(f.snapshot())); diff != "" {
		t.Error(diff)
	}
}

func TestTheWorkAndThePlanOfAnyRegistryListOnlyWhatGoes(t *testing.T) {
	f := pullRequests(model.UntagKeepsDigest)
	f.tag("shop/api:pr-0", "B", 20*oneDay)
	f.image("blog/web", "U", oneDay)
	f.leaveUntagged("blog/web", "U")
	f.pin(digestOf("U").String())
	r := f.review()
	want := model.Work{
		Streams: []model.StreamWork{{Stream: streamName("shop/api"), Revisions: 2, RemovedTags: []string{"pr-0", "pr-1"}}},
		Images:  []model.ImageWork{{Digest: digestOf("A")}},
	}
	if diff := cmp.Diff(want, r.Work()); diff != "" {
		t.Error(diff)
	}
	actions := map[string]model.Action{}
	for image := range r.Plan().Images {
		actions[f.labels[image.Digest]] = image.Action
	}
	if diff := cmp.Diff(map[string]model.Action{"A": model.Delete, "U": model.Keep}, actions); diff != "" {
		t.Error(diff)
	}
	for event := range r.Deletions() {
		if event.Step == model.StepBlobs || event.Step == model.StepLinks {
			t.Errorf("any registry loses no blob or link, but it reports %+v", event)
		}
	}
}
