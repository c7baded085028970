package policy

import (
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// Warnings tells of flags that may not do what the user expects.
func (l *Layers) Warnings(snapshot *model.Snapshot) (warnings []string) {
	f, file := l.flags, l.sources()[0].opened
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if f.Scope.Namespace != "" {
		warn("-n only edits streams, and frees no space; --include=%s does both", text.ShellWord(f.Scope.Namespace+"/*"))
	}
	if f.PrunesNothing {
		warn("--prune-over-size-limit=false prunes nothing, as in oc: leave the flag out")
	}
	for _, glob := range slices.Concat(f.Scope.Include, f.Scope.Exclude) {
		if !slices.ContainsFunc(snapshot.Streams, func(s model.Stream) bool { return glob.MatchStream(s.Name) }) {
			warn("no stream matches %s", glob)
		}
	}
	// Over a saved plan, a flag can only keep more.
	if l.signed == nil && keepsLess(f.KeepTagRevisions, file.KeepTagRevisions) {
		warn("--keep-tag-revisions wins over the policy file's keepTagRevisions: %d, and keeps less", *file.KeepTagRevisions)
	}
	if l.signed == nil && keepsLess(f.KeepYoungerThan, file.KeepYoungerThan) {
		warn("--keep-younger-than wins over the policy file's keepYoungerThan: %s, and keeps less", *file.KeepYoungerThan)
	}
	if n := f.shielded(snapshot, file.Rules); n > 0 {
		warn("--prune-tags does not apply to %s that it matches, because a rule of the policy file comes first", text.Count(n, "tag"))
	}
	return warnings
}

func keepsLess[T limit](flag, file *T) bool { return flag != nil && file != nil && *flag < *file }

// shielded counts the tags that the flags' rule matches, but that follow one of the rules.
func (f Flags) shielded(snapshot *model.Snapshot, rules []model.TagRule) (n int) {
	if len(f.Tags.Tags) == 0 {
		return 0
	}
	for _, s := range snapshot.Streams {
		for _, t := range s.Tags {
			follows := func(rule model.TagRule) bool { return rule.MatchesStream(s.Name) && rule.MatchesTag(t.Name) }
			if f.Tags.MatchesTag(t.Name) && slices.ContainsFunc(rules, follows) {
				n++
			}
		}
	}
	return n
}
