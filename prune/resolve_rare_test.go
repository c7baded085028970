package prune

import (
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

func TestReferencesThatAreEasyToMiss(t *testing.T) {
	// With no revision kept by count, only a reference can keep E.
	const keepsE = "A B C D | A B C D"
	bare := func(build func(*fixture)) func(*fixture) {
		return func(f *fixture) { f.policy.KeepTagRevisions = 0; build(f) }
	}
	copyFrom := func(spec model.SpecTag) func(*fixture) {
		return bare(func(f *fixture) {
			f.tagNamed(map[bool]string{true: "shop/web", false: "prod/api"}[spec.Namespace == ""] + ":copy").Spec = &spec
			f.Streams[1].Tags = append(f.Streams[1].Tags, model.Tag{Name: "latest"})
		})
	}
	runScenarios(t, map[string]scenario{
		"a short name among spaces":       {bare(func(f *fixture) { f.Streams[0].LocalLookup = true; f.use(" api ") }), keepsE},
		"a short name in an unknown kind": {bare(func(f *fixture) { f.mention("api:latest") }), keepsE},
		"a stream with its namespace":     {bare(func(f *fixture) { f.useAs(model.StreamTag, "shop/api:latest").Namespace = "prod" }), keepsE},
		"every tag":                       {bare(func(f *fixture) { f.push("shop/api:v1", "V", oneDay); f.useAs(model.EveryTag, "api") }), keepsE},
		"resolve-names beside a namesake": {
			bare(func(f *fixture) { f.stream("prod/api"); f.use(host + "/prod/api:latest").User.ResolveNames = true }), keepsE,
		},
		"resolve-names on a public name of a removed tag": {func(f *fixture) {
			f.image("shop/api", "U", oneDay)
			f.use("quay.io/shop/api:removed").User.ResolveNames = true
		}, "A B | A B"},
		"a short name in Red Hat's registry": {bare(func(f *fixture) {
			f.Mirrors = []model.Mirror{{Source: "registry.access.redhat.com", Mirrors: []string{host + "/shop"}, ByTag: true}}
			f.use("api:latest")
		}), keepsE},
		"a copy from another namespace": {copyFrom(model.SpecTag{Kind: model.FromStreamTag, Namespace: "shop", From: "api:latest"}), keepsE},
		"a copy from another stream":    {copyFrom(model.SpecTag{Kind: model.FromStreamTag, From: "api:latest"}), keepsE},
		"an import of a name like a tag": {bare(func(f *fixture) {
			f.Streams[0].LocalLookup = true
			f.tagNamed("shop/web:copy").Spec = &model.SpecTag{Kind: model.FromDockerImage, From: "api"}
			f.tagNamed("shop/web:api")
		}), keepsE},
		"a scheduled import": {bare(func(f *fixture) {
			f.push("prod/api:copy", "V", time.Minute)
			f.tagNamed("prod/api:copy").Spec = &model.SpecTag{Kind: model.FromDockerImage, From: host + "/shop/api:latest", Scheduled: true}
		}), keepsE},
		"a reference tag into its own stream": {bare(func(f *fixture) {
			*f.tag("shop/api:stable", "none", oneDay) = model.Revision{Source: host + "/shop/api:latest"}
		}), keepsE},
		"a revision that is pulled through a mirror": {func(f *fixture) {
			f.Mirrors = []model.Mirror{{Source: "quay.example/prod", Mirrors: []string{host + "/shop"}}}
			f.tag("prod/api:live", "A", oneDay).Source = "quay.example/prod/api@"
		}, keepsA},
		"a config digest as an image": {func(f *fixture) { f.use(digestOf("config A").String()) }, keepsA},
		"a bare imageID after a scheme": {func(f *fixture) {
			f.useAs(model.ImageID, "cri-o://"+strings.TrimPrefix(digestOf("A").String(), "sha256:"))
		}, keepsA},
		"a short pin on a missing image": {func(f *fixture) { f.tag("shop/api:v1", "X", oneDay); f.pin(digestOf("X").Short()) }, "A B | A B"},
		"a pin on a revision that is gone": {
			func(f *fixture) { f.image("blog/web", "U", oneDay); f.pin("shop/api@" + digestOf("U").String()) }, "A B | A B",
		},
		"a pin on a cycle of indexes": {
			func(f *fixture) {
				f.index("x/y", "I", oneDay, "J")
				f.index("x/y", "J", oneDay, "I")
				f.pin(digestOf("I").Short())
			}, "A B | A B",
		},
		"a finished pod in size mode": {func(f *fixture) {
			f.policy.OverSizeLimit, f.SizeLimits = true, map[string]int64{"shop": 1}
			f.use(pinTo("shop/api", "E")).User.Phase = model.Finished
		}, keepsE},
		"an imported untagged image": {func(f *fixture) { f.policy.KeepImported = true; f.image("x/y", "U", oneDay).Managed = false }, "A B | A B"},
		"a platform that was just pushed": {func(f *fixture) {
			f.policy.KeepYoungerThan = 0
			f.image("x/y", "P", time.Minute)
			f.index("x/y", "I", oneDay, "P")
		}, "A B | A B I"},
	})
}
