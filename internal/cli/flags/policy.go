package flags

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/model"
)

// The flags whose mere presence matters.
const (
	keepRevisionsFlag = "keep-tag-revisions"
	keepYoungerFlag   = "keep-younger-than"
	overSizeFlag      = "prune-over-size-limit"
	keepTagsFlag      = "keep-tags"
	keepYoungTagsFlag = "keep-tags-younger-than"
	trashFlag         = "trash"
)

// Policy says what to keep.
type Policy struct {
	// parsed is nil for a command that has none of these flags.
	parsed *pflag.FlagSet
	// set holds the flags that map straight onto a policy.
	set                model.Policy
	widening           bool
	all, pruneRegistry bool
	pruneTags          []model.Glob
	keepTags           int
	keepYoungTags      model.Duration
	// namespaceTaken is set when -n is no part of the policy.
	namespaceTaken bool
}

// Register adds the flags that protect, and with widening those that delete more.
func (f *Policy) Register(cmd *cobra.Command, widening bool) {
	*f = Policy{parsed: cmd.Flags(), widening: widening, set: model.DefaultPolicy(), all: true, pruneRegistry: true}
	help.Section(cmd, "What to keep", func(set *pflag.FlagSet) {
		set.IntVar(&f.set.KeepTagRevisions, keepRevisionsFlag, f.set.KeepTagRevisions, "keep the newest `n` revisions of each tag")
		set.Var(durationValue{&f.set.KeepYoungerThan}, keepYoungerFlag, "keep whatever is younger than this `age`, such as 90m, 12h or 2w")
		if widening {
			set.Var(globsValue{&f.pruneTags}, "prune-tags", "remove whole tags that match this `glob`; needs one of the next two")
			set.IntVar(&f.keepTags, keepTagsFlag, 0, "but keep the newest `n` matching tags of each stream")
			set.Var(durationValue{&f.keepYoungTags}, keepYoungTagsFlag, "but keep the matching tags younger than this `age`")
			set.BoolVar(&f.set.OverSizeLimit, overSizeFlag, false, "delete only the images over their namespace's size limit")
		} else {
			set.IntVar(&f.keepTags, keepTagsFlag, 0, "under each rule that removes tags, keep at least the newest `n` of each stream")
			set.Var(durationValue{&f.keepYoungTags}, keepYoungTagsFlag, "under each rule that removes tags, keep those younger than this `age`")
		}
		set.BoolVar(&f.all, "all", f.all, "delete imported Image objects too, not only pushed ones")
		set.Var(globsValue{&f.set.Include}, "include", "delete only in streams whose namespace/name matches this `glob`")
		set.Var(globsValue{&f.set.Exclude}, "exclude", "delete nothing in streams that match this `glob`")
		set.StringVarP(&f.set.Namespace, "namespace", "n", "", "only edit the streams of this `name`; frees no space, unlike --include")
		set.BoolVar(&f.set.UntagOnly, "untag-only", false, "remove revisions but leave their content, so that restore can undo it")
		set.BoolVar(&f.pruneRegistry, "prune-registry", f.pruneRegistry, "delete links and blobs too, not only API objects")
		set.BoolVar(&f.set.IgnoreInvalidRefs, "ignore-invalid-refs", false, "do not warn of references that do not parse")
	})
	if !widening { // the plan decides, so help gives no default
		cmd.Flags().Lookup(keepRevisionsFlag).DefValue, cmd.Flags().Lookup(keepYoungerFlag).DefValue = "0", ""
	}
}

// RegisterTrash adds --trash, after Register.
func (f *Policy) RegisterTrash(cmd *cobra.Command) {
	help.Section(cmd, "What to keep", func(set *pflag.FlagSet) {
		set.Var(durationValue{&f.set.Trash}, trashFlag, "keep the content of what goes in the trash for this `age`, such as 7d, so that it can be restored")
	})
}

func (f *Policy) validate() error {
	for flag, value := range map[string]int64{
		keepRevisionsFlag: int64(f.set.KeepTagRevisions), keepYoungerFlag: int64(f.set.KeepYoungerThan),
		keepTagsFlag: int64(f.keepTags), keepYoungTagsFlag: int64(f.keepYoungTags), trashFlag: int64(f.set.Trash),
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
	return nil
}

// validateStreams refuses a pattern that no stream can match. A repository may be deeper.
func (f *Policy) validateStreams() error {
	for _, glob := range slices.Concat(f.set.Include, f.set.Exclude) {
		if strings.ContainsAny(string(glob), ":@") || strings.Count(string(glob), "/") > 1 {
			return fmt.Errorf("%q can match no stream: --include and --exclude take namespace/name, with no host or tag", glob)
		}
	}
	return nil
}

// Layer returns what was given.
func (f *Policy) Layer() policy.Flags {
	layer := policy.Flags{Scope: f.set, Tags: model.TagRule{Tags: f.pruneTags}, PrunesNothing: f.given(overSizeFlag) && !f.set.OverSizeLimit}
	if f.given(keepRevisionsFlag) {
		layer.KeepTagRevisions = &f.set.KeepTagRevisions
	}
	if f.given(keepYoungerFlag) {
		layer.KeepYoungerThan = &f.set.KeepYoungerThan
	}
	if f.given(trashFlag) {
		layer.Trash = &f.set.Trash
	}
	if f.given(keepTagsFlag) {
		layer.Tags.KeepTags = &f.keepTags
	}
	if f.given(keepYoungTagsFlag) {
		layer.Tags.KeepTagsYoungerThan = &f.keepYoungTags
	}
	layer.Scope.KeepImported, layer.Scope.KeepBlobs = f.given("all") && !f.all, f.given("prune-registry") && !f.pruneRegistry
	if f.namespaceTaken {
		layer.Scope.Namespace = ""
	}
	return layer
}

// TakeNamespace returns -n and leaves it out of the policy, for when it may say where an object is.
func (f *Policy) TakeNamespace() string {
	f.namespaceTaken = true
	return f.set.Namespace
}

func (f *Policy) keepsTags() bool { return f.given(keepTagsFlag) || f.given(keepYoungTagsFlag) }

func (f *Policy) given(flag string) bool { return f.parsed != nil && f.parsed.Changed(flag) }
