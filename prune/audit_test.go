package prune

import (
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

func TestAudit(t *testing.T) {
	a := pinTo("shop/api", "A")
	const risk = "at-risk shop/api@A"
	for name, c := range map[string]scenario{
		"a user that oc sees":       {func(f *fixture) { f.use(a).Stock = true }, ""},
		"one that it does not":      {func(f *fixture) { f.use(a) }, risk},
		"one that it sees as well":  {func(f *fixture) { f.use(a).Stock = true; f.use(a) }, ""},
		"a mention":                 {func(f *fixture) { f.mention(a) }, risk},
		"a pin":                     {func(f *fixture) { f.policy.Pins = []model.Pin{{Ref: a}} }, risk},
		"a lost pod":                {func(f *fixture) { ref := f.use(a); ref.Stock, ref.User.Phase = true, model.Lost }, risk},
		"a user in another cluster": {func(f *fixture) { ref := f.use(a); ref.Stock, ref.User.Source = true, "edge" }, risk},
		"a short name":              {func(f *fixture) { f.Streams[0].LocalLookup = true; f.use("api@" + digestOf("A").String()).Stock = true }, risk},
		"another tag serves it":     {func(f *fixture) { f.use(a); f.tag("shop/api:v1", "A", oneDay) }, ""},
		"another stream does not":   {func(f *fixture) { f.use(a); f.tag("prod/api:v1", "A", oneDay) }, risk},
		"a suspended pruner":        {func(f *fixture) { f.use(a); f.Pruner.Suspended = true }, ""},
		"young now, but not at its next run": {func(f *fixture) {
			f.use(a)
			f.Pruner.KeepYoungerThan, f.Pruner.NextRun = model.Duration(6*oneDay+time.Hour), today.Add(12*time.Hour)
		}, risk},
		"young at its next run": {func(f *fixture) { f.use(a); f.Pruner.KeepYoungerThan = model.Duration(7 * oneDay) }, ""},
		"in a young stream": {func(f *fixture) {
			f.use(a)
			f.Pruner.KeepYoungerThan, f.Streams[0].Created = model.Duration(time.Hour), today
		}, ""},
		"a reference tag, which has no image": {func(f *fixture) {
			*f.tag("shop/api:stable", "none", oneDay) = model.Revision{Source: "quay.example/shop/api:1"}
			f.use(host + "/shop/api:stable")
		}, "at-risk shop/api:stable"},
		"a tag that oc sees": {func(f *fixture) {
			f.Pruner.KeepTagRevisions = 0
			f.use(host + "/shop/api:latest").Stock = true
		}, ""},
		"a revision that oc keeps by count": {func(f *fixture) { f.use(host + "/shop/api:latest") }, ""},
		"a finished pod breaks nothing":     {func(f *fixture) { f.use(host + "/shop/api:typo").User.Phase = model.Finished }, ""},
		"a missing tag":                     {func(f *fixture) { f.use(host + "/shop/api:typo") }, "broken " + host + "/shop/api:typo"},
		"a missing stream":                  {func(f *fixture) { f.useAs(model.StreamTag, "web:1") }, "broken shop/web:1"},
		"a listed digest with no image":     {func(f *fixture) { f.tag("shop/api:v1", "X", oneDay); f.use(pinTo("shop/api", "X")) }, "broken " + host + "/shop/api@X"},
		"another registry's tag":            {func(f *fixture) { f.use("quay.example/shop/api:typo") }, ""},
		"a guess is never broken":           {func(f *fixture) { f.useAs(model.Found, host+"/shop/api:typo") }, ""},
		"a whole index":                     {func(f *fixture) { f.index("shop/api", "X", oneDay, "E"); f.tag("shop/api:v1", "X", oneDay) }, ""},
		"an index that has lost a platform": {func(f *fixture) {
			f.index("shop/api", "X", oneDay, "E", "gone")
			f.tag("shop/api:v1", "X", oneDay)
			f.tag("shop/api:v2", "X", oneDay)
		}, "broken shop/api@X"},
		"an index above such an index": {func(f *fixture) {
			f.index("shop/api", "inner", oneDay, "gone")
			f.index("shop/api", "X", oneDay, "inner")
			f.tag("shop/api:v1", "X", oneDay)
		}, "broken shop/api@X"},
		"such an index that no stream lists": {func(f *fixture) { f.index("shop/api", "X", oneDay, "gone") }, ""},
		"two users of one fault":             {func(f *fixture) { f.use("A B"); f.use("A B") }, "invalid A B"},
	} {
		t.Run(name, func(t *testing.T) {
			f := five()
			f.Pruner = &model.ScheduledPruner{KeepTagRevisions: 3}
			c.build(f)
			var findings []string
			for _, finding := range f.review().Audit().Findings {
				findings = append(findings, string(finding.Verdict)+" "+finding.Subject)
			}
			got := strings.NewReplacer(digestOf("A").String(), "A", digestOf("X").String(), "X").Replace(strings.Join(findings, "; "))
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAuditNamesATagThatIsPulledFromWhatThePrunerDeletes(t *testing.T) {
	f := five()
	f.Pruner = &model.ScheduledPruner{KeepTagRevisions: 3}
	f.tag("prod/api:live", "A", oneDay).Source = host + "/shop/api@"
	findings := f.review().Audit().Findings
	if len(findings) != 1 || findings[0].Verdict != model.AtRisk || findings[0].Reasons[0].Rule != model.RulePointedAt {
		t.Errorf("got %+v", findings)
	}
}
