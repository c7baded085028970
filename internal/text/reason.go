package text

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// wording is how one rule is put into words.
type wording struct {
	// label names the rule with no facts, as a heading or a row of the explain view.
	label string
	// phrase is the reason, when the label alone does not say enough.
	phrase func(model.Reason) string
	// fact is what was measured, whether the rule applies or not.
	fact func(model.Reason) string
	// flag is the setting behind the rule.
	flag func(model.Reason) string
	// users heads the list of its users.
	users string
	// unused is set if the rule, standing alone, tells that nothing uses the image.
	unused bool
}

func duration(d time.Duration) string { return model.Duration(d).String() }
func position(r model.Reason) string  { return fmt.Sprintf("it is number %d", r.Position) }
func age(r model.Reason) string       { return "it is " + Age(r.Age) + " old" }
func detail(r model.Reason) string    { return r.Detail }
func references(r model.Reason) string {
	return Count(max(len(r.UsedBy), r.UsedByTotal.References), "reference")
}

func size(r model.Reason) string {
	if r.MaxSize == 0 {
		return "its namespace has no limit"
	}
	return Size(r.Size) + ", limit " + Size(r.MaxSize)
}

func always(s string) func(model.Reason) string { return func(model.Reason) string { return s } }

func withDetail(format string) func(model.Reason) string {
	return func(r model.Reason) string { return fmt.Sprintf(format, r.Detail) }
}

func withLimit(format string) func(model.Reason) string {
	return func(r model.Reason) string { return fmt.Sprintf(format, r.Limit) }
}

func withMaxAge(format string) func(model.Reason) string {
	return func(r model.Reason) string { return fmt.Sprintf(format, duration(r.MaxAge)) }
}

func withUsers(format string) func(model.Reason) string {
	return func(r model.Reason) string { return fmt.Sprintf(format, usersOf(r)) }
}

var wordings = map[model.Rule]wording{
	model.RuleInUse:          {label: "in use", phrase: withUsers("used by %s"), fact: references},
	model.RulePinned:         {label: "pinned", phrase: pinned, fact: detail},
	model.RulePointedAt:      {label: "another stream pulls from it", phrase: withDetail("%s is pulled from here"), fact: detail},
	model.RuleNamespace:      {label: "outside what -n prunes", phrase: withDetail("-n edits only the streams of %s"), flag: withDetail("--namespace=%s")},
	model.RuleNotInDump:      {label: "the dump may lack what needs it"},
	model.RuleStateNamespace: {label: "in the state namespace"},
	model.RuleInTrash:        {label: "in the trash", phrase: withDetail("in the trash: %s"), fact: detail},
	model.RuleTrashExpired:   {label: "its time in the trash is up", phrase: withDetail("its time in the trash is up: %s"), fact: detail},
	model.RuleNotInPlan:      {label: "the saved plan does not delete it"},
	model.RuleInclude:        {label: "outside --include", flag: always("--include")},
	model.RuleExclude:        {label: "excluded", phrase: withDetail("excluded by %s"), flag: withDetail("--exclude=%s")},

	model.RuleMentioned: {label: "referenced by a custom resource", phrase: withUsers("referenced by %s"), users: "Referenced by", fact: references},
	model.RuleKeepTagRevisions: {
		label: "one of the last pushes of its tag", phrase: recentRevision,
		fact: position, flag: withLimit("--keep-tag-revisions=%d"),
	},
	model.RuleKeepYoungerThan: {label: "pushed recently", phrase: withMaxAge("newer than %s"), fact: age, flag: withMaxAge("--keep-younger-than=%s")},
	model.RuleYoungStream: {
		label: "in a new stream", phrase: withMaxAge("its stream is newer than %s"),
		fact: func(r model.Reason) string { return "the stream is " + Age(r.Age) + " old" },
	},
	model.RuleWithinSizeLimit: {label: "within the size limit", fact: size, flag: always("--prune-over-size-limit")},
	model.RuleKeepTags: {
		label: "one of the newest tags of its rule", phrase: recentTag,
		fact: position, flag: withLimit("--keep-tags=%d"),
	},
	model.RuleKeepYoungTags:  {label: "its tag was pushed recently", phrase: withMaxAge("its tag is newer than %s"), fact: age, flag: withMaxAge("--keep-tags-younger-than=%s")},
	model.RuleReferenceTag:   {label: "only refers to an outside image"},
	model.RuleImportedAgain:  {label: "would be imported again", fact: detail},
	model.RuleAlias:          {label: "an alias, or the tag of one"},
	model.RuleMissingRequest: {label: "its stream lacks a requested tag", phrase: withUsers("%s asks this stream for a missing tag"), users: "A missing tag is requested by", fact: references},
	model.RuleTagStays:       {label: "an older revision of its tag is kept"},
	model.RuleSignature:      {label: "signs an image that is kept", phrase: withDetail("signs %s, which is kept"), fact: detail},

	model.RuleBeingPushed: {label: "may be part of a push", fact: age},
	model.RuleImported:    {label: "imported, and --all=false", flag: always("--all=false")},
	model.RuleUntagOnly:   {label: "--untag-only leaves images", flag: always("--untag-only")},
	model.RuleListed:      {label: "its image is listed elsewhere", phrase: withDetail("image is kept as %s"), fact: detail},

	model.RuleOldRevision:   {label: "older than the last pushes of its tag", phrase: oldRevision, fact: position, unused: true},
	model.RuleOverSizeLimit: {label: "over the size limit", fact: size, flag: always("--prune-over-size-limit")},
	model.RulePruneTags:     {label: "its whole tag is removed", phrase: expiredTag, unused: true, flag: always("--prune-tags")},
	model.RuleSignedGoes:    {label: "signs an image that is deleted", phrase: withDetail("signs %s, which is deleted"), fact: detail},
	model.RuleMissingImage:  {label: "its image no longer exists"},
	model.RuleInPlan:        {label: "the saved plan deletes it"},
	model.RuleUntagged:      {label: "no stream lists it", unused: true},

	model.RuleUnreadRepository: {label: "its repository could not be read whole", fact: detail},
	model.RuleImmutable:        {label: "the registry holds the tag immutable"},
	model.RuleOtherRepository:  {label: "a repository that is left alone has it too", phrase: withDetail("%s has it too, and is left alone"), fact: detail},
	model.RuleSharesManifest:   {label: "cannot be deleted without something that is kept", phrase: withDetail("cannot be deleted without %s, which is kept"), fact: detail},
	model.RuleUnknownAge:       {label: "its age is unknown", flag: always("--age-from")},

	model.RuleKeptByUser:   {label: "kept by you"},
	model.RuleMarkedByUser: {label: "marked by you"},
	model.RuleRecord:       {label: "history (does not protect it)", phrase: withUsers("in the history of %s"), users: "History (does not protect it)", fact: references},
	model.RuleChanged:      {label: "changed since the review", phrase: detail},
}

func pinned(r model.Reason) string { return strings.TrimSuffix("pinned: "+r.Detail, ": ") }

// Label names a rule without its facts.
func Label(rule model.Rule) string {
	if w, ok := wordings[rule]; ok {
		return w.label
	}
	return Safe(string(rule))
}

// Reason returns one reason as a short, safe phrase.
func Reason(r model.Reason) string {
	if phrase := wordings[r.Rule].phrase; phrase != nil {
		return Safe(phrase(r))
	}
	return Label(r.Rule)
}

// Why joins the reasons that bear on a verdict, for a column.
func Why(reasons []model.Reason) string {
	phrases := make([]string, 0, len(reasons))
	for _, r := range reasons {
		if r.Rule != model.RuleRecord {
			phrases = append(phrases, Reason(r))
		}
	}
	if len(phrases) == 1 && wordings[reasons[0].Rule].unused {
		phrases = append(phrases, "nothing uses it")
	}
	return strings.Join(phrases, "; ")
}

// Finding joins the reasons of a finding. It leaves making them safe to whatever shows them.
func Finding(finding model.Finding) string {
	return strings.Join(seq.MapSlice(finding.Reasons, func(r model.FindingReason) string { return r.Message }), "; ")
}

// Check returns the columns of one row of the explain view: the rule, what was
// measured, and the flag or the line that sets it. The last two may be empty.
func Check(c model.Check) (rule, fact, flag string) {
	w := wordings[c.Rule]
	rule = Label(c.Rule)
	if w.phrase != nil && len(c.UsedBy) == 0 && c.Detail == "" && (c.Applies || c.Limit > 0 || c.MaxAge > 0) {
		rule = Reason(c.Reason)
	}
	if w.fact != nil {
		fact = Safe(w.fact(c.Reason))
	}
	if c.Source != "" {
		flag = Safe(c.Source)
	} else if w.flag != nil {
		flag = Safe(w.flag(c.Reason))
	}
	return rule, fact, flag
}

// Effect says in a word what a rule did for a verdict: "-" if it does not apply.
func Effect(c model.Check, verdict model.Verdict) string {
	switch {
	case !c.Applies:
		return "-"
	case c.Overruled(verdict):
		return "overruled"
	}
	return [...]string{model.Locks: "locks", model.Keeps: "keeps", model.Deletes: "deletes", model.Informs: "note"}[c.Effect]
}

// UsersHeading heads the users of a rule.
func UsersHeading(rule model.Rule) string {
	return cmp.Or(wordings[rule].users, "Used by")
}
