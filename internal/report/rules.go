package report

import (
	"cmp"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/suggest"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// writeRules tells in words which policy the plan follows.
func writeRules(p page, plan model.Plan) {
	policy := plan.Policy
	p.section("policy", "What is kept")
	rules := []string{"Whatever a workload uses or will pull, and whatever is pinned."}
	if policy.OverSizeLimit {
		rules = append(rules, "Every image within its namespace's size limit.")
	} else {
		rules = append(rules, "By default, each tag's "+newest(policy.KeepTagRevisions, "revision")+cited(policy.RevisionsSource)+
			", and anything under "+policy.KeepYoungerThan.String()+" old"+cited(policy.AgeSource)+".")
	}
	rules = append(rules, seq.MapSlice(policy.Rules, ruleSentence)...)
	for _, optional := range []struct {
		applies  bool
		sentence string
	}{
		{len(policy.Include) > 0, "Everything outside " + joinGlobs(policy.Include) + "."},
		{len(policy.Exclude) > 0, "Everything in " + joinGlobs(policy.Exclude) + "."},
		{policy.Namespace != "", "Everything outside the namespace " + policy.Namespace + ", and all storage."},
		{policy.KeepImported, "Imported images."},
		{policy.KeepBlobs, "All storage: the registry itself is left alone."},
		{policy.UntagOnly, "All images and storage: revisions are only untagged, and can be restored."},
	} {
		if optional.applies {
			rules = append(rules, optional.sentence)
		}
	}
	p.list(rules)
	writePins(p, policy.Pins, plan.Taken)
}

func ruleSentence(rule model.TagRule) string {
	var tags, kept []string
	if rule.KeepTags != nil {
		tags = append(tags, "each stream's "+newest(*rule.KeepTags, "tag"))
	}
	if rule.KeepTagsYoungerThan != nil {
		tags = append(tags, "tags under "+rule.KeepTagsYoungerThan.String()+" old")
	}
	kept = append(kept, cmp.Or(strings.Join(tags, " and "), "every tag"))
	if rule.KeepTagRevisions != nil {
		kept = append(kept, "each with its "+newest(*rule.KeepTagRevisions, "revision"))
	}
	subject := "all tags"
	if len(rule.Tags) > 0 {
		subject = "the tags " + strings.Join(suggest.Templates(rule.Tags), ", ")
	}
	return "Of " + subject + " in " + cmp.Or(joinGlobs(rule.Streams), "any stream") + ": " + strings.Join(kept, ", ") + cited(rule.Source) + "."
}

// cited is empty for a flag, and for the default, which the sentence names already.
func cited(source string) string {
	if source == "" || source == model.ByDefault {
		return ""
	}
	return " (" + source + ")"
}

func newest(n int, noun string) string {
	if n == 1 {
		return "newest " + noun
	}
	return text.Number(n) + " newest " + noun + "s"
}

func joinGlobs(globs []model.Glob) string {
	return strings.Join(seq.MapSlice(globs, func(g model.Glob) string { return string(g) }), ", ")
}

func writePins(p page, pins []model.Pin, now time.Time) {
	if len(pins) == 0 {
		return
	}
	p.table([]column{{title: "Pin"}, {title: "Until"}, {title: "Reason"}}, len(pins))
	for _, pin := range pins {
		until := cell{text: pin.Until.Format(time.DateOnly)}
		if pin.Until.IsZero() {
			until.text = "for ever"
		} else if !pin.HoldsAt(now) {
			until = cell{text: until.text + ", expired", style: alarming}
		}
		p.row(cell{text: pin.Ref, style: literal}, until, cell{text: strings.TrimSpace(pin.Reason + cited(pin.Source))})
	}
	p.endTable()
}
