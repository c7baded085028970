package extract

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestMirrors(t *testing.T) {
	const entries = `[{source: q.io/x, mirrors: [r.io/a, r.io/b]}, {source: q.io/none}]}`
	got := read(t, Origin{},
		object("operator.openshift.io/v1alpha1 ImageContentSourcePolicy", "spec: {repositoryDigestMirrors: "+entries),
		object("config.openshift.io/v1 ImageDigestMirrorSet", "spec: {imageDigestMirrors: "+entries),
		object("config.openshift.io/v1 ImageTagMirrorSet", "spec: {imageTagMirrors: "+entries))
	mirror := func(group, kind string, byTag bool) model.Mirror {
		return model.Mirror{Set: model.ObjectID{Group: group, Kind: kind}, Source: "q.io/x", Mirrors: []string{"r.io/a", "r.io/b"}, ByTag: byTag}
	}
	want := []model.Mirror{
		mirror("operator.openshift.io", "ImageContentSourcePolicy", false),
		mirror("config.openshift.io", "ImageDigestMirrorSet", false),
		mirror("config.openshift.io", "ImageTagMirrorSet", true),
	}
	if diff := cmp.Diff(want, got.Mirrors); diff != "" {
		t.Error(diff)
	}
}

func TestTheSmallestImageLimitOfANamespaceCounts(t *testing.T) {
	limit := func(namespace, kind, size string) string {
		return object("v1 LimitRange", "metadata: {namespace: "+namespace+"}\nspec: {limits: [{type: "+kind+", max: {storage: "+size+"}}]}")
	}
	got := read(t, Origin{}, limit("a", "openshift.io/Image", "1Gi"), limit("a", "openshift.io/Image", "25Mi"),
		limit("a", "PersistentVolumeClaim", "1Ki"), limit("b", "openshift.io/Image", "1000"))
	if diff := cmp.Diff(map[string]int64{"a": 25 << 20, "b": 1000}, got.SizeLimits); diff != "" {
		t.Error(diff)
	}
}

func TestScheduledPruner(t *testing.T) {
	day := func(n int) time.Time { return time.Date(2026, time.March, n, 0, 0, 0, 0, time.UTC) }
	for name, c := range map[string]struct {
		pruner, job string
		change      func(*model.ScheduledPruner)
	}{
		"defaults": {"spec: {}", "{}", func(*model.ScheduledPruner) {}},
		"zero revisions, and the duration wins": {
			"spec: {keepTagRevisions: 0, keepYoungerThan: 5, keepYoungerThanDuration: 24h, ignoreInvalidImageReferences: true}", "{}",
			func(p *model.ScheduledPruner) {
				p.KeepTagRevisions, p.KeepYoungerThan, p.IgnoreInvalidRefs = 0, model.Duration(24*time.Hour), true
			}},
		"nanoseconds": {"spec: {keepYoungerThan: 60000000000}", "{}", func(p *model.ScheduledPruner) { p.KeepYoungerThan = model.Duration(time.Minute) }},
		"suspended":   {"spec: {suspend: true}", "{}", func(p *model.ScheduledPruner) { p.Suspended, p.NextRun = true, time.Time{} }},
		"a bad schedule": {"spec: {schedule: TZ=UTC}", "{}", func(p *model.ScheduledPruner) {
			p.Schedule, p.NextRun, p.Problems = "TZ=UTC", time.Time{}, []string{`its schedule "TZ=UTC" is not valid`}
		}},
		"running now": {"spec: {}", "{active: [{name: run}], lastScheduleTime: '2026-03-10T00:00:00Z', lastSuccessfulTime: '2026-03-09T00:00:00Z'}",
			func(p *model.ScheduledPruner) { p.LastSuccess = day(9) }},
		"failing": {"status: {conditions: [{type: Failed, status: 'True', message: out of memory}, {type: Available, status: 'True'}]}",
			"{lastScheduleTime: '2026-03-10T00:00:00Z', lastSuccessfulTime: '2026-03-01T00:00:00Z'}",
			func(p *model.ScheduledPruner) {
				p.LastSuccess, p.Problems = day(1), []string{"its condition Failed is True: out of memory", "its run of 2026-03-10T00:00:00Z did not succeed"}
			}},
	} {
		t.Run(name, func(t *testing.T) {
			var found Findings
			found.Merge(read(t, Origin{}, object(PrunerGroup+"/v1 ImagePruner", "metadata: {name: cluster}\n"+c.pruner)))
			found.Merge(read(t, Origin{}, object("batch/v1 CronJob", "metadata: {name: image-pruner, namespace: openshift-image-registry}\nstatus: "+c.job)))
			want := &model.ScheduledPruner{Schedule: "0 0 * * *", KeepTagRevisions: 3, KeepYoungerThan: model.Duration(time.Hour), NextRun: day(11)}
			c.change(want)
			if diff := cmp.Diff(want, found.Pruner(day(10).Add(time.Hour))); diff != "" {
				t.Error(diff)
			}
		})
	}
}
