package prune

import (
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

func TestRulesOfOC(t *testing.T) {
	sizeMode := func(f *fixture) {
		f.policy.OverSizeLimit, f.SizeLimits = true, map[string]int64{"shop": 2 * layerSize}
		f.push("shop/api:big", "BIG", time.Minute, "1", "2", "3")
	}
	runScenarios(t, map[string]scenario{
		"the three newest stay":                   {func(*fixture) {}, "A B | A B"},
		"young revisions use up slots":            {func(f *fixture) { f.push("shop/api:latest", "F", time.Minute) }, "A B C | A B C"},
		"a young revision stays":                  {func(f *fixture) { f.policy.KeepYoungerThan = model.Duration(5*oneDay + 1) }, "A | A"},
		"exactly as old is not young":             {func(f *fixture) { f.policy.KeepYoungerThan = model.Duration(5 * oneDay) }, "A B | A B"},
		"a young stream stays whole":              {func(f *fixture) { f.stream("shop/api").Created = today.Add(-time.Minute) }, "|"},
		"a push after the snapshot":               {func(f *fixture) { f.policy = model.Policy{}; f.push("shop/api:new", "F", -time.Second) }, "A B C D E | A B C D E"},
		"another tag keeps the image":             {func(f *fixture) { f.tag("prod/api:live", "A", oneDay) }, "A B | B"},
		"a young image outlives its old revision": {func(f *fixture) { f.Images[0].Created = today }, "A B | B"},
		"a revision with no image goes":           {func(f *fixture) { f.tag("shop/api:v1", "X", oneDay) }, "A B X | A B"},
		"but not while it is young":               {func(f *fixture) { f.tag("shop/api:v1", "X", time.Minute) }, "A B | A B"},
		"a reference tag has no image, and stays": {func(f *fixture) { f.tag("shop/api:v1", "X", oneDay).Digest = model.Digest{} }, "A B | A B"},
		"an imported tag keeps its last revision": {func(f *fixture) {
			f.policy.KeepTagRevisions, f.tagNamed("shop/api:latest").Spec = 0, &model.SpecTag{Kind: model.FromDockerImage, From: "quay.example/a/b"}
		}, "A B C D | A B C D"},
		"untagged images go once old": {func(f *fixture) { f.image("x/y", "OLD", oneDay); f.image("x/y", "NEW", 10*time.Minute) }, "A B | A B OLD"},
		"a child waits for its index": {func(f *fixture) { f.policy.KeepYoungerThan = 0; f.image("x/y", "NEW", time.Minute) }, "A B | A B"},
		"--all=false":                 {func(f *fixture) { f.policy.KeepImported, f.Images[0].Managed = true, false }, "A B | B"},
		"-n edits streams only": {func(f *fixture) {
			f.policy.Namespace = "shop"
			f.history("blog/web:latest", "V W X Y")
			f.image("shop/api", "OLD", oneDay)
		}, "A B |"},
		"--untag-only": {func(f *fixture) { f.policy.UntagOnly = true; f.image("shop/api", "OLD", oneDay) }, "A B |"},
		"include and exclude": {func(f *fixture) {
			f.policy.Include, f.policy.Exclude = []model.Glob{"shop"}, []model.Glob{"*/legacy"}
			f.history("shop/legacy:latest", "P Q R S")
			f.history("blog/web:latest", "V W X Y")
			f.image("blog/web", "OUT", oneDay)
			f.image("shop/api", "IN", oneDay)
		}, "A B | A B IN"},
		"only size counts in size mode": {sizeMode, "BIG | BIG"},
		"size mode waits an hour for an index": {func(f *fixture) {
			sizeMode(f)
			f.image("x/y", "NEW", 50*time.Minute)
			f.image("x/y", "OLD", 70*time.Minute)
		}, "BIG | BIG OLD"},
	})
}

func TestIndexes(t *testing.T) {
	nested := func(f *fixture) {
		f.image("shop/api", "leaf", 9*oneDay)
		f.index("shop/api", "inner", 9*oneDay, "leaf", "absent")
		f.index("shop/api", "outer", 9*oneDay, "inner")
	}
	runScenarios(t, map[string]scenario{
		"a kept index keeps all below it":  {func(f *fixture) { nested(f); f.tag("shop/api:multi", "outer", oneDay) }, "A B | A B"},
		"an untagged index takes them all": {nested, "A B | A B inner leaf outer"},
		"a named leaf keeps what is above": {func(f *fixture) { nested(f); f.use(pinTo("shop/api", "leaf")) }, "A B | A B"},
		"a young index keeps old children": {func(f *fixture) { f.index("shop/api", "NEW", time.Minute, "A") }, "A B | B"},
		"a cycle of indexes goes":          {func(f *fixture) { f.index("x/y", "P", oneDay, "Q"); f.index("x/y", "Q", oneDay, "P") }, "A B | A B P Q"},
	})
}

func TestTagRetention(t *testing.T) {
	with := func(more func(*fixture)) func(*fixture) { return func(f *fixture) { f.commits(); more(f) } }
	runScenarios(t, map[string]scenario{
		"the newest matching tags stay": {(*fixture).commits, "A B C1 C2 | A B C1 C2"},
		"either ground keeps a tag": {with(func(f *fixture) {
			f.policy.Rules[0].KeepTagsYoungerThan = new(model.Duration(18*oneDay + time.Hour))
		}), "A B C1 | A B C1"},
		"the first rule wins": {with(func(f *fixture) {
			f.policy.Rules = append([]model.TagRule{{Streams: []model.Glob{"shop/*"}, KeepTagRevisions: new(4)}}, f.policy.Rules...)
		}), "A | A"},
		"a tag in use stays": {with(func(f *fixture) { f.use(host + "/shop/api:commit-1") }), "A B C2 | A B C2"},
		"an alias and its target stay": {with(func(f *fixture) {
			f.tag("shop/api:commit-0", "C1", 30*oneDay)
			f.tagNamed("shop/api:commit-0").Spec = &model.SpecTag{Kind: model.FromStreamTag, From: "api:commit-1"}
		}), "A B C2 | A B C2"},
		"a tag does not fall back to a needed older revision": {with(func(f *fixture) {
			f.push("shop/api:commit-1", "again", 18*oneDay+time.Hour)
			f.use(pinTo("shop/api", "C1"))
		}), "A B C2 | A B C2"},
		"an imported tag goes with its spec": {with(func(f *fixture) {
			f.tagNamed("shop/api:commit-1").Spec = &model.SpecTag{Kind: model.FromDockerImage, From: "quay.example/a/b"}
		}), "A B C1 C2 | A B C1 C2"},
		"a request for a missing tag holds the tags back": {with(func(f *fixture) { f.use(host + "/shop/api:typo") }), "A B | A B"},
		"but not that of an old replica set":              {with(func(f *fixture) { f.use(host + "/shop/api:typo").User.Phase = model.Dormant }), "A B C1 C2 | A B C1 C2"},
		"nor one to a namesake on a public registry":      {with(func(f *fixture) { f.use("quay.io/shop/api:9") }), "A B C1 C2 | A B C1 C2"},
		"an unknown host may be a route":                  {with(func(f *fixture) { f.use("registry.shop.example/shop/api:9") }), "A B | A B"},
		"signatures follow their images":                  {with(func(f *fixture) { f.sign("shop/api", "C1"); f.sign("shop/api", "C4") }), "A B C1 C2 sigC1 | A B C1 C2 sigC1"},
		"signatures take no tag's place": {with(func(f *fixture) {
			f.policy.Rules[0] = model.TagRule{KeepTags: new(3)}
			f.sign("shop/api", "C3")
		}), "A B C1 C2 | A B C1 C2"},
		"a signature stays for an image in another stream": {with(func(f *fixture) { f.sign("shop/api", "C1"); f.tag("prod/api:live", "C1", oneDay) }), "A B C1 C2 | A B C2"},
		"with no tag rule, no signature tag goes":          {func(f *fixture) { f.sign("shop/api", "A") }, "A B | A B"},
		"a signature outlasts --keep-tag-revisions=0": {func(f *fixture) {
			f.policy.KeepTagRevisions = 0
			f.sign("shop/api", "E")
			f.use(host + "/shop/api")
		}, "A B C D | A B C D"},
	})
}

func TestPins(t *testing.T) {
	pin := func(ref string, until time.Time) func(*fixture) {
		return func(f *fixture) {
			f.policy.KeepTagRevisions, f.policy.Pins = 0, []model.Pin{{Ref: ref, Until: until}}
			f.image("x/y", "U", oneDay)
		}
	}
	midnight := today.Truncate(oneDay)
	runScenarios(t, map[string]scenario{
		"a short digest":     {pin("shop/api@sha256:"+digestOf("A").Short(), time.Time{}), "B C D E | B C D E U"},
		"a pattern of tags":  {pin("shop/api:lat*", time.Time{}), "A B C D | A B C D U"},
		"an untagged image":  {pin("x/y@"+digestOf("U").String(), time.Time{}), "A B C D E | A B C D E"},
		"on its last day":    {pin("shop/api:latest", midnight), "A B C D | A B C D U"},
		"the day after that": {pin("shop/api:latest", midnight.Add(-oneDay)), "A B C D E | A B C D E U"},
	})
}
