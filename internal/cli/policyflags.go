package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// The flags whose mere presence matters.
const (
	keepRevisionsFlag = "keep-tag-revisions"
	keepYoungerFlag   = "keep-younger-than"
	overSizeFlag      = "prune-over-size-limit"
	keepTagsFlag      = "keep-tags"
	keepYoungTagsFlag = "keep-tags-younger-than"
)

// policyFlags say what to keep.
type policyFlags struct {
	given func(flag string) bool
	// set holds the flags that map straight onto a policy.
	set                model.Policy
	widening           bool
	all, pruneRegistry bool
	pruneTags          []model.Glob
	keepTags           int
	keepYoungTags      model.Duration
}

// defaultPolicyFlags is for a command that has none of these flags.
func defaultPolicyFlags() policyFlags {
	return policyFlags{given: func(string) bool { return false }, set: model.DefaultPolicy(), all: true, pruneRegistry: true}
}

// register adds the flags that protect, and with widening those that delete more.
func (f *policyFlags) register(cmd *cobra.Command, widening bool) {
	*f = defaultPolicyFlags()
	f.given, f.widening = cmd.Flags().Changed, widening
	section(cmd, "What to keep", func(flags *pflag.FlagSet) {
		flags.IntVar(&f.set.KeepTagRevisions, keepRevisionsFlag, f.set.KeepTagRevisions, "keep the newest `n` revisions of each tag")
		flags.Var(durationValue{&f.set.KeepYoungerThan}, keepYoungerFlag, "keep whatever is younger than this `age`, such as 90m, 12h or 2w")
		if widening {
			flags.Var(globsValue{&f.pruneTags}, "prune-tags", "remove whole tags that match this `glob`; needs one of the next two")
			flags.IntVar(&f.keepTags, keepTagsFlag, 0, "but keep the newest `n` matching tags of each stream")
			flags.Var(durationValue{&f.keepYoungTags}, keepYoungTagsFlag, "but keep the matching tags younger than this `age`")
			flags.BoolVar(&f.set.OverSizeLimit, overSizeFlag, false, "delete only the images over their namespace's size limit")
		} else {
			flags.IntVar(&f.keepTags, keepTagsFlag, 0, "under each rule that removes tags, keep at least the newest `n` of each stream")
			flags.Var(durationValue{&f.keepYoungTags}, keepYoungTagsFlag, "under each rule that removes tags, keep those younger than this `age`")
		}
		flags.BoolVar(&f.all, "all", f.all, "delete imported Image objects too, not only pushed ones")
		flags.Var(globsValue{&f.set.Include}, "include", "delete only in streams whose namespace/name matches this `glob`")
		flags.Var(globsValue{&f.set.Exclude}, "exclude", "delete nothing in streams that match this `glob`")
		flags.StringVarP(&f.set.Namespace, "namespace", "n", "", "only edit the streams of this `name`; frees no space, unlike --include")
		flags.BoolVar(&f.set.UntagOnly, "untag-only", false, "remove revisions but leave their content, so that restore can undo it")
		flags.BoolVar(&f.pruneRegistry, "prune-registry", f.pruneRegistry, "delete links and blobs too, not only API objects")
		flags.BoolVar(&f.set.IgnoreInvalidRefs, "ignore-invalid-refs", false, "do not warn of references that do not parse")
	})
}

func (f *policyFlags) validate() error {
	for flag, value := range map[string]int64{
		keepRevisionsFlag: int64(f.set.KeepTagRevisions), keepYoungerFlag: int64(f.set.KeepYoungerThan),
		keepTagsFlag: int64(f.keepTags), keepYoungTagsFlag: int64(f.keepYoungTags),
	} {
		if value < 0 {
			return fmt.Errorf("--%s must be greater than or equal to 0", flag)
		}
	}
	switch {
	case f.given(overSizeFlag) && (f.given(keepRevisionsFlag) || f.given(keepYoungerFlag)):
		return errors.New("--prune-over-size-limit cannot be specified with --keep-tag-revisions nor --keep-younger-than")
	case f.given(overSizeFlag) && len(f.pruneTags) > 0:
		return errors.New("--prune-over-size-limit cannot be specified with --prune-tags: make two runs")
	case len(f.pruneTags) > 0 && !f.keepsTags():
		return errors.New("--prune-tags needs --keep-tags or --keep-tags-younger-than; to keep none, say --keep-tags=0")
	case f.widening && len(f.pruneTags) == 0 && f.keepsTags():
		return errors.New("--keep-tags and --keep-tags-younger-than need --prune-tags, which says which tags may go")
	case f.given("namespace") && f.set.Namespace == "":
		return errors.New("--namespace is empty, which would prune every namespace: name one, or leave the flag out")
	}
	for _, glob := range slices.Concat(f.set.Include, f.set.Exclude) {
		if strings.ContainsAny(string(glob), ":@") || strings.Count(string(glob), "/") > 1 {
			return fmt.Errorf("%q can match no stream: --include and --exclude take namespace/name, with no host or tag", glob)
		}
	}
	return nil
}

// layer returns what was given.
func (f *policyFlags) layer() policy.Flags {
	flags := policy.Flags{Scope: f.set, Tags: model.TagRule{Tags: f.pruneTags}}
	if f.given(keepRevisionsFlag) {
		flags.KeepTagRevisions = &f.set.KeepTagRevisions
	}
	if f.given(keepYoungerFlag) {
		flags.KeepYoungerThan = &f.set.KeepYoungerThan
	}
	if f.given(keepTagsFlag) {
		flags.Tags.KeepTags = &f.keepTags
	}
	if f.given(keepYoungTagsFlag) {
		flags.Tags.KeepTagsYoungerThan = &f.keepYoungTags
	}
	if f.prunesNothing() {
		flags.Scope.Exclude = slices.Concat(f.set.Exclude, []model.Glob{"*"})
	}
	flags.Scope.KeepImported, flags.Scope.KeepBlobs = !f.all, !f.pruneRegistry
	return flags
}

// over returns the policy with the protecting flags that were given.
func (f *policyFlags) over(base model.Policy) model.Policy { return f.layer().Over(base) }

// validateFor refuses a flag that could keep nothing of a saved plan.
func (f *policyFlags) validateFor(signed model.Policy) error {
	switch {
	case signed.OverSizeLimit && (f.given(keepRevisionsFlag) || f.given(keepYoungerFlag)):
		return errors.New("the plan was made with --prune-over-size-limit, which counts neither revisions nor age\n" +
			"to keep more, add a pin or --exclude")
	case f.keepsTags() && !slices.ContainsFunc(signed.Rules, model.TagRule.RemovesTags):
		return errors.New("--keep-tags and --keep-tags-younger-than can keep nothing here: the plan has no rule that removes tags\n" +
			"to keep more, add a pin or --exclude")
	}
	return nil
}

func (f *policyFlags) keepsTags() bool { return f.given(keepTagsFlag) || f.given(keepYoungTagsFlag) }

// prunesNothing is a quirk of oc. A script that moves here must not start deleting.
func (f *policyFlags) prunesNothing() bool { return f.given(overSizeFlag) && !f.set.OverSizeLimit }

// insisted returns the rules whose flags were given, which keep whatever a saved plan says.
func (f *policyFlags) insisted() []model.Rule {
	var rules []model.Rule
	if f.given(keepRevisionsFlag) {
		rules = append(rules, model.RuleKeepTagRevisions)
	}
	if f.given(keepYoungerFlag) {
		rules = append(rules, model.RuleKeepYoungerThan, model.RuleYoungStream)
	}
	return rules
}

// warnings tells of flags that may not do what the user expects.
func (f *policyFlags) warnings(snapshot *model.Snapshot, file policy.File) []string {
	var warnings []string
	if f.set.Namespace != "" {
		warnings = append(warnings, fmt.Sprintf("-n only edits streams, and frees no space; --include=%s does both", text.ShellWord(f.set.Namespace+"/*")))
	}
	if f.prunesNothing() {
		warnings = append(warnings, "--prune-over-size-limit=false prunes nothing, as in oc: leave the flag out")
	}
	for _, glob := range slices.Concat(f.set.Include, f.set.Exclude) {
		if !slices.ContainsFunc(snapshot.Streams, func(s model.Stream) bool { return glob.MatchStream(s.Name) }) {
			warnings = append(warnings, fmt.Sprintf("no stream matches %s", glob))
		}
	}
	if n := file.KeepTagRevisions; f.widening && n != nil && f.given(keepRevisionsFlag) && *n > f.set.KeepTagRevisions {
		warnings = append(warnings, fmt.Sprintf("--%s wins over the policy file's keepTagRevisions: %d, and keeps less", keepRevisionsFlag, *n))
	}
	if age := file.KeepYoungerThan; f.widening && age != nil && f.given(keepYoungerFlag) && *age > f.set.KeepYoungerThan {
		warnings = append(warnings, fmt.Sprintf("--%s wins over the policy file's keepYoungerThan: %s, and keeps less", keepYoungerFlag, *age))
	}
	if n := f.shielded(snapshot, file.Rules); n > 0 {
		warnings = append(warnings, fmt.Sprintf("--prune-tags does not apply to %s that it matches, because a rule of the policy file comes first", text.Count(n, "tag")))
	}
	return warnings
}

// shielded counts the tags that --prune-tags matches, but that follow one of the rules.
func (f *policyFlags) shielded(snapshot *model.Snapshot, rules []model.TagRule) (n int) {
	if len(f.pruneTags) == 0 {
		return 0
	}
	flagged := f.layer().Tags
	for _, s := range snapshot.Streams {
		for _, t := range s.Tags {
			follows := func(rule model.TagRule) bool { return rule.MatchesStream(s.Name) && rule.MatchesTag(t.Name) }
			if flagged.MatchesTag(t.Name) && slices.ContainsFunc(rules, follows) {
				n++
			}
		}
	}
	return n
}
