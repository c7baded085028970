package model

import (
	"strconv"
	"time"
)

// Rule names one ground for a verdict. A rule that comes from a flag has the
// flag's name.
type Rule string

// Rules that keep, and that the user cannot overrule.
const (
	RuleInUse     Rule = "in-use"     // UsedBy
	RulePinned    Rule = "pinned"     // Detail: the pin's reason
	RulePointedAt Rule = "pointed-at" // Detail: a kept tag that is pulled from here
	RuleNamespace Rule = "namespace"  // Detail: the namespace given to -n
	RuleInclude   Rule = "include"
	RuleExclude   Rule = "exclude" // Detail: the pattern
	RuleNotInPlan Rule = "not-in-plan"
	RuleNotInDump Rule = "not-in-dump"
)

// Rules that keep, unless the user marks the revision.
const (
	RuleMentioned        Rule = "mentioned"              // UsedBy
	RuleKeepTagRevisions Rule = "keep-tag-revisions"     // Position, Limit
	RuleKeepYoungerThan  Rule = "keep-younger-than"      // Age, MaxAge
	RuleYoungStream      Rule = "young-stream"           // Age, MaxAge
	RuleWithinSizeLimit  Rule = "within-size-limit"      // Size, MaxSize (0 with no limit)
	RuleKeepTags         Rule = "keep-tags"              // Position among the tags, Limit
	RuleKeepYoungTags    Rule = "keep-tags-younger-than" // Age, MaxAge
	RuleReferenceTag     Rule = "reference-tag"
	RuleImportedAgain    Rule = "imported-again" // Detail: the source
	RuleAlias            Rule = "alias"
	RuleMissingRequest   Rule = "missing-request" // UsedBy: who asks for a tag that the stream lacks
	RuleTagStays         Rule = "tag-stays"
	RuleSignature        Rule = "signature" // Detail: the start of the signed digest
)

// Rules that keep an Image object once no revision lists it.
const (
	RuleBeingPushed Rule = "being-pushed" // Age, MaxAge
	RuleImported    Rule = "all"
	RuleUntagOnly   Rule = "untag-only"
	RuleListed      Rule = "listed" // Detail: the tag or index that still holds the image
)

// Rules that delete, when nothing keeps.
const (
	RuleOldRevision   Rule = "old-revision"          // Position, Limit
	RuleOverSizeLimit Rule = "prune-over-size-limit" // Size, MaxSize
	RulePruneTags     Rule = "prune-tags"            // Position, Limit, Age, MaxAge; -1 for a limit that is not set
	RuleSignedGoes    Rule = "signed-image-goes"     // Detail: the start of the signed digest
	RuleMissingImage  Rule = "missing-image"
	RuleUntagged      Rule = "untagged"
	RuleInPlan        Rule = "in-plan"
)

// The user's own choices, and what is only worth knowing.
const (
	RuleKeptByUser   Rule = "kept-by-user"
	RuleMarkedByUser Rule = "marked-by-user"
	RuleRecord       Rule = "record" // UsedBy
	// RuleChanged spares what is no longer as it was reviewed. Detail says how.
	RuleChanged Rule = "changed"
)

// The Source of a setting that nobody has made, and of one that is being tried.
const (
	ByDefault = "default"
	Unsaved   = "not saved"
)

// Reason is a rule with its facts. The comment on each Rule names the fields
// that it sets. Sentences are made from it only when it is shown.
type Reason struct {
	Rule            Rule
	Position, Limit int
	Age, MaxAge     time.Duration
	Size, MaxSize   int64
	Detail          string
	UsedBy          []Usage
	// Source says where the setting behind it is, as in "policy.yaml:4". It is empty for a flag.
	Source string
	// UsedByTotal is zero unless UsedBy is only the start of a longer list.
	UsedByTotal UsageTotal
}

// Usage is a reference, with the path by which it reached a revision.
type Usage struct {
	Kind      string `json:"kind"`
	Group     string `json:"group,omitempty"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Source    string `json:"source,omitempty"`
	Field     string `json:"field"`
	Reference string `json:"reference"`
	// Via lists the steps from the reference to the revision, such as a mirror
	// set or an index. It is empty when the reference names it directly.
	Via []string `json:"via,omitempty"`
}

// Object returns the user's identity.
func (u Usage) Object() ObjectID {
	return ObjectID{Group: u.Group, Kind: u.Kind, Namespace: u.Namespace, Name: u.Name}
}

// Verdict is the word shown for a revision or an untagged image.
type Verdict uint8

// The verdicts. The zero value keeps.
const (
	VerdictKeep Verdict = iota
	VerdictInUse
	VerdictPinned
	VerdictMentioned
	VerdictDelete
)

func (v Verdict) String() string {
	words := [...]string{"keep", "in use", "pinned", "mentioned", "DELETE"}
	if int(v) >= len(words) {
		return "Verdict(" + strconv.Itoa(int(v)) + ")"
	}
	return words[v]
}

// Effect is what a rule does when it applies.
type Effect uint8

// The effects, strongest first.
const (
	Locks Effect = iota
	Keeps
	Deletes
	Informs
)

// Check is one rule as the explain view lists it, whether it applies or not.
type Check struct {
	Reason
	Effect  Effect
	Applies bool
}

// Overruled reports whether the rule applies, and the verdict went against it.
func (c Check) Overruled(verdict Verdict) bool {
	goes := verdict == VerdictDelete
	return c.Applies && (c.Effect == Deletes && !goes || c.Effect == Keeps && goes)
}

// Share is a part of an image's storage, by who else needs it.
type Share struct {
	Blobs  int
	Bytes  int64
	Images int // the most other kept images that hold one of these blobs
}

// Explanation is all that is known about one verdict.
type Explanation struct {
	PlanRevision // Tag is empty for an untagged image
	Verdict      Verdict
	Checks       []Check
	Platforms    []string
	Imported     bool // its blobs may not be stored here
	// Own, InStream and Elsewhere divide the image's blobs: those that no other
	// kept image holds, those shared inside its stream, and the rest.
	Own, InStream, Elsewhere Share
	// AtRisk is set when it is kept here, but the scheduled pruner would delete it.
	AtRisk  bool
	Content Content
	// Holders has the first workloads that name it, and MoreHolders counts the rest.
	Holders     []Holder
	MoreHolders int
}
