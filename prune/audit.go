package prune

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/prune-review/prune-review/model"
)

// AtRisk reports whether e is kept here, though the cluster's scheduled pruner
// will delete it at its next run.
func (r *Review) AtRisk(e Entry) bool { return !r.deleted[e] && r.prunerDeletes(e) }

// prunerDeletes follows oc adm prune images, with the scheduled pruner's
// settings, as they will apply when it next runs.
func (r *Review) prunerDeletes(e Entry) bool {
	pruner := r.snapshot.Pruner
	if pruner == nil || pruner.Suspended {
		return false
	}
	runs := r.snapshot.Taken
	if pruner.NextRun.After(runs) {
		runs = pruner.NextRun
	}
	young := func(created time.Time) bool { return runs.Sub(created) < time.Duration(pruner.KeepYoungerThan) }
	sees := func(by holdKind) bool {
		return slices.ContainsFunc(r.holdsOn(e), func(h hold) bool {
			user := h.ref.User
			over := (user.Phase == model.Finished || user.Phase == model.Lost) && !young(user.Created)
			return h.seenByOC && h.by == by && user.Source == "" && !over
		})
	}
	id, t := r.identify(e), r.tagOf(e)
	switch {
	case young(id.created):
		return false
	case t == nil:
		return len(r.trashed[r.entries[e].image]) == 0 // the trash has holds of its own
	case young(t.stream.Created), sees(byTag):
		return false
	case r.entries[e].image == none:
		return true
	}
	return id.position > pruner.KeepTagRevisions && !sees(byDigest)
}

// Audit reports what the scheduled pruner is about to break, and the
// references and indexes that are broken already.
func (r *Review) Audit() model.Report {
	var findings []model.Finding
	reported := map[string]bool{}
	for e := range Entry(len(r.entries)) {
		if r.rules[e]&(inUse|pinned|mentioned) == 0 || !r.prunerDeletes(e) {
			continue
		}
		if finding := r.risk(e); len(finding.Reasons) > 0 && !reported[finding.Subject] {
			reported[finding.Subject] = true
			findings = append(findings, finding)
		}
	}
	quiet := *r
	quiet.policy.IgnoreInvalidRefs = true // they are findings here
	report := model.NewReport("Audit", slices.Concat(findings, r.incompleteIndexes(), r.faultFindings()), quiet.Warnings())
	report.Pruner = r.snapshot.Pruner
	return report
}

// risk names the needs that the scheduled pruner leaves unmet when it deletes e.
func (r *Review) risk(e Entry) model.Finding {
	id, s := r.identify(e), r.subjectOf(e)
	finding := model.Finding{Subject: fmt.Sprintf("%s@%s", id.stream, id.digest), Verdict: model.AtRisk}
	if id.digest.IsZero() {
		finding.Subject = fmt.Sprintf("%s:%s", id.stream, id.tag)
	} else if s.image == nil {
		return finding // it is broken already
	}
	survivors := slices.DeleteFunc(r.servingEntries(id.digest), r.prunerDeletes)
	met := map[holdKind]bool{
		byLooseImage: len(survivors) > 0,
		byDigest:     slices.ContainsFunc(survivors, func(other Entry) bool { return r.streamOf(other) == r.streamOf(e) }),
	}
	add := func(rule model.Rule, need string, users []model.Usage) {
		finding.Reasons = append(finding.Reasons, model.FindingReason{Rule: rule, Message: "the ImagePruner will delete it, but " + need, UsedBy: users})
	}
	for strength, rule := range []model.Rule{model.InUse: model.RuleInUse, model.Mentioned: model.RuleMentioned} {
		unmet := slices.DeleteFunc(slices.Clone(r.holdsOn(e)), func(h hold) bool {
			return int(r.holdStrength(h)) != strength || met[h.by] || h.ref.User.Phase == model.Finished
		})
		if users := r.replicas.usages(unmet); len(users) > 0 {
			add(rule, userName(users[0])+" names it", users)
		}
	}
	if r.rules[e]&pinned != 0 && !met[byDigest] {
		add(model.RulePinned, "it is pinned as "+r.pins[e].Ref, nil)
	}
	if r.firstKept(r.pointers[e]) != none && !met[byDigest] {
		add(model.RulePointedAt, pointerFacts(&s).Detail+" is pulled from it", nil)
	}
	return finding
}

// faultFindings gives one finding for each faulty text, with all its users.
func (r *Review) faultFindings() []model.Finding {
	var findings []model.Finding
	for _, f := range r.faults {
		if f.verdict == model.Broken && f.ref.User.Phase == model.Finished {
			continue
		}
		reason := model.FindingReason{Rule: model.Rule(f.verdict), Message: f.message(), UsedBy: []model.Usage{usage(f.ref, nil)}}
		findings = append(findings, model.Finding{Subject: f.subject(), Verdict: f.verdict, Reasons: []model.FindingReason{reason}})
	}
	slices.SortFunc(findings, func(a, b model.Finding) int {
		return cmp.Or(cmp.Compare(a.Verdict, b.Verdict), cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Reasons[0].Message, b.Reasons[0].Message))
	})
	var merged []model.Finding
	for _, f := range findings {
		if last := len(merged) - 1; last >= 0 && merged[last].Subject == f.Subject && merged[last].Verdict == f.Verdict {
			merged[last].Reasons = append(merged[last].Reasons, f.Reasons...)
		} else {
			merged = append(merged, f)
		}
	}
	return merged
}

func (f fault) subject() string {
	if f.ref.Form == model.StreamTag || f.ref.Form == model.StreamImage {
		return lookupNamespace(f.ref) + "/" + f.ref.Text
	}
	return f.ref.Text
}

func (f fault) message() string {
	user := userName(usage(f.ref, nil))
	if f.verdict == model.Invalid {
		return fmt.Sprintf("%s has the invalid reference %q at %s: %s", user, f.ref.Text, f.ref.Field, f.problem)
	}
	return fmt.Sprintf("%s names it at %s, but %s", user, f.ref.Field, f.problem)
}

func userName(u model.Usage) string {
	if u.Kind == "" {
		return u.Source
	}
	return u.Object().String()
}
