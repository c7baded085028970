package prune

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

const keepsA, keepsNeither = "B | B", "A B | A B"

func TestReferencesByDigest(t *testing.T) {
	a := digestOf("A").String()
	using := func(form model.Form, text string) func(*fixture) { return func(f *fixture) { f.useAs(form, text) } }
	pod := func(phase model.Phase, age time.Duration) func(*fixture) {
		return func(f *fixture) {
			user := f.use(pinTo("shop/api", "A")).User
			user.Phase, user.Created = phase, today.Add(-age)
		}
	}
	runScenarios(t, map[string]scenario{
		"any host":                  {using(model.PullSpec, "route.example/shop/api@"+a), keepsA},
		"a digest overrides a tag":  {using(model.PullSpec, host+"/shop/api:latest@"+a), keepsA},
		"an unknown repository":     {using(model.PullSpec, "proxy.example/cache/of/api@"+a), keepsA},
		"stray spaces":              {using(model.PullSpec, " "+pinTo("shop/api", "A")+"\n"), keepsA},
		"capitals and a scheme":     {using(model.PullSpec, "HTTPS://"+strings.ToUpper(pinTo("shop/api", "A"))), keepsA},
		"a stream image":            {using(model.StreamImage, "api@"+a), keepsA},
		"a stream image cut short":  {using(model.StreamImage, "api@"+digestOf("A").Short()), keepsA},
		"CRI-O's image ID":          {using(model.ImageID, "other.example/x/y@"+a), keepsA},
		"dockershim's image ID":     {using(model.ImageID, "docker-pullable://"+pinTo("shop/api", "A")), keepsA},
		"a config digest":           {using(model.ImageID, "docker://"+digestOf("config A").String()), keepsA},
		"a bare config digest":      {using(model.ImageID, strings.TrimPrefix(digestOf("config A").String(), "sha256:")), keepsA},
		"a lost pod":                {pod(model.Lost, oneDay), keepsA},
		"a young finished pod":      {pod(model.Finished, time.Minute), keepsA},
		"an old finished pod":       {pod(model.Finished, oneDay), keepsNeither},
		"a mention":                 {func(f *fixture) { f.mention(a) }, keepsA},
		"a record":                  {func(f *fixture) { f.use(pinTo("shop/api", "A")).Strength = model.Record }, keepsNeither},
		"only in the named stream":  {func(f *fixture) { f.tag("prod/api:live", "A", oneDay); f.use(pinTo("prod/api", "A")) }, "A B | B"},
		"an untagged image":         {func(f *fixture) { f.image("x/y", "U", oneDay); f.use(pinTo("x/y", "U")) }, keepsNeither},
		"a missing tag in a report": {using(model.WholeStream, host+"/shop/api:typo"), "|"},
	})
}

func TestReferencesByTag(t *testing.T) {
	const held, free = "A B C D | A B C D", "A B C D E | A B C D E"
	scenarios := map[string]scenario{}
	add := func(name, want string, build func(*fixture)) {
		scenarios[name] = scenario{func(f *fixture) { f.policy.KeepTagRevisions = 0; build(f) }, want}
	}
	mirror := func(source, target string, byTag bool, text string) func(*fixture) {
		return func(f *fixture) {
			f.Mirrors = []model.Mirror{{Source: source, Mirrors: []string{"other.example/a", target}, ByTag: byTag}}
			f.use(text)
		}
	}
	add("latest by default", held, func(f *fixture) { f.use(host + "/shop/api") })
	add("a variable for a host", held, func(f *fixture) { f.useAs(model.Found, "5000/shop/api:latest") })
	add("a deeper path", free, func(f *fixture) { f.use("quay.example/org/shop/api") })
	add("a short name alone", free, func(f *fixture) { f.use("api:latest") })
	add("a short name with local lookup", held, func(f *fixture) { f.stream("shop/api").LocalLookup = true; f.use("api") })
	add("local lookup in another namespace", free, func(f *fixture) { f.stream("shop/api").LocalLookup = true; f.use("api").User.Namespace = "blog" })
	add("a short name in a file with no namespace", held, func(f *fixture) { f.stream("shop/api").LocalLookup = true; f.use("api").User.Namespace = "" })
	add("resolve-names drops host and path", held, func(f *fixture) { f.use("quay.example/org/api:latest").User.ResolveNames = true })
	add("a stream tag elsewhere", held, func(f *fixture) {
		ref := f.useAs(model.StreamTag, "api:latest")
		ref.User.Namespace, ref.Namespace = "ci", "shop"
	})
	add("a template may be used anywhere", held, func(f *fixture) {
		user := f.useAs(model.StreamTag, "api:latest").User
		user.Kind, user.Namespace = "Template", "openshift"
	})
	add("every tag", held, func(f *fixture) { f.useAs(model.EveryTag, "api") })
	add("a mirror of a prefix", held, mirror("vendor.example/products", host+"/shop", true, "vendor.example/products/api"))
	add("a mirror of a repository", held, mirror("vendor.example/tool", host+"/shop/api", true, "vendor.example/tool:latest"))
	add("a mirror of a domain", held, mirror("*.example", host+"/shop", true, "eu.vendor.example:443/api"))
	add("a mirror of Docker Hub", held, mirror("docker.io/library", host+"/shop", true, "api"))
	add("a prefix ends at a slash", free, mirror("vendor.example/prod", host+"/shop", true, "vendor.example/products/api"))
	add("a mirror of digests only", free, mirror("vendor.example/products", host+"/shop", false, "vendor.example/products/api"))
	add("a spec tag that is yet to copy", held, func(f *fixture) {
		f.tagNamed("prod/api:live").Spec = &model.SpecTag{Kind: model.FromStreamTag, Namespace: "shop", From: "api:latest"}
	})
	add("a spec tag of its own stream", free, func(f *fixture) {
		f.tagNamed("shop/api:copy").Spec = &model.SpecTag{Kind: model.FromStreamImage, From: "api@" + digestOf("E").String()}
	})
	add("a reference tag to a tag", held, func(f *fixture) {
		*f.tag("prod/api:live", "X", oneDay) = model.Revision{Source: host + "/shop/api:latest"}
	})
	runScenarios(t, scenarios)
}

func TestRevisionsThatPointElsewhere(t *testing.T) {
	point := func(f *fixture) { f.tag("prod/api:live", "A", oneDay).Source = host + "/shop/api@" }
	runScenarios(t, map[string]scenario{
		"a kept one holds its source": {point, keepsA},
		"one that goes holds nothing": {func(f *fixture) { point(f); f.history("prod/api:live", "X Y Z") }, "A A B | A B"},
		"a chain holds to its end": {func(f *fixture) {
			point(f)
			f.history("prod/api:live", "X Y Z")
			f.tag("dr/api:live", "A", oneDay).Source = host + "/prod/api@"
		}, keepsA},
		"two that hold only each other": {func(f *fixture) {
			point(f)
			f.history("prod/api:live", "X Y Z")
			f.tagNamed("shop/api:latest").Revisions[4].Source = host + "/prod/api@"
		}, "A A B | A B"},
	})
}

func TestReasonsTellHowAReferenceResolved(t *testing.T) {
	f := newFixture()
	f.image("shop/api", "arm", oneDay)
	f.index("shop/api", "multi", oneDay, "arm")
	f.tag("shop/api:latest", "multi", oneDay)
	f.Mirrors = []model.Mirror{{Set: model.ObjectID{Kind: "ImageDigestMirrorSet", Name: "vendor"}, Source: "vendor.example/v2", Mirrors: []string{host + "/shop"}}}
	text := f.use("vendor.example/v2/api@" + digestOf("arm").String()).Text
	want := []model.Reason{
		{Rule: model.RuleInUse, UsedBy: []model.Usage{{Kind: "Deployment", Namespace: "shop", Name: "user-0", Field: "image", Reference: text, Via: []string{
			"imagedigestmirrorset/vendor mirrors vendor.example/v2 to " + host + "/shop",
			digestOf("arm").Short() + " is a child of this index",
		}}}},
		{Rule: model.RuleKeepTagRevisions, Position: 1, Limit: 3},
	}
	if diff := cmp.Diff(want, f.review().Reasons(0)); diff != "" {
		t.Error(diff)
	}
}

func TestWarnings(t *testing.T) {
	f := five()
	f.use("Not A Reference!")
	f.use(" ")
	f.useAs(model.Found, "nor this")
	f.policy.Pins = []model.Pin{{Ref: "shop/api:typo"}}
	f.Kinds = []model.KindStatus{{Resource: "jobs.batch", State: model.KindFailed, Problem: "is forbidden"}}
	got := f.review().Warnings()
	if len(got) != 3 || !strings.Contains(got[0], "jobs.batch") || !strings.Contains(got[1], "shop/api:typo") || !strings.Contains(got[2], "deployment/user-0") {
		t.Errorf("got %q", got)
	}
	if f.policy.IgnoreInvalidRefs = true; len(f.review().Warnings()) != 2 {
		t.Error("--ignore-invalid-refs does not silence the warning")
	}
}

func TestRelevantDropsGuessesThatMayBeSecrets(t *testing.T) {
	f := five()
	f.useAs(model.Found, "admin:hunter2")
	f.useAs(model.Found, host+"/shop/api:latest")
	f.use("quay.example/x/y:1")
	var got []string
	for _, ref := range f.review().Relevant().References {
		got = append(got, ref.Text)
	}
	if diff := cmp.Diff([]string{host + "/shop/api:latest", "quay.example/x/y:1"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestANamedImageThatNoStreamListsIsReported(t *testing.T) {
	f := five()
	f.image("shop/api", "U", oneDay)
	f.use(pinTo("shop/api", "U"))
	if got := f.review().Warnings(); len(got) != 1 || !strings.Contains(got[0], digestOf("U").String()) {
		t.Errorf("got %q", got)
	}
}
