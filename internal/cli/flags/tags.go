package flags

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/tags/ansible"
	"github.com/prune-review/prune-review/internal/tags/check"
)

// Tags holds the flags of the command tags.
type Tags struct {
	Output report.Format

	check      check.Options
	live       bool
	connection Connection
	paths      pathFlags
}

// Register adds the flags.
func (f *Tags) Register(cmd *cobra.Command) {
	f.check.Scan.WorkloadsOnly = true
	help.Section(cmd, "Requests of manifests and clusters", func(set *pflag.FlagSet) {
		set.VarP(f.paths.value(cmd.Flags(), &f.check.Manifests), "filename", "f", "manifests at this `path`: a file, a folder or - (repeatable)")
		set.BoolVar(&f.live, "live", false, "the cluster's workloads")
		set.Var(ScanValue{&f.check.Scan.WorkloadsOnly}, "scan", "the `kinds` that --live reads: workloads, or all for custom resources too")
		set.StringSliceVar(&f.check.Scan.Skip, "skip-kind", nil, "a `resource.group` that --live leaves unread (repeatable)")
		set.BoolVar(&f.check.Strict, "strict", false, "fail also on images inferred from arguments, env values and unknown kinds")
	})
	help.Section(cmd, "Requests of Ansible", func(set *pflag.FlagSet) {
		set.StringVar(&f.check.Roles, "roles", "", "the `folder` that holds the roles")
		set.Var(f.paths.value(cmd.Flags(), &f.check.Ansible.Overrides), "vars", "variables at this `path`, a file or a folder (repeatable; the last wins)")
		set.StringArrayVarP(&f.check.Ansible.Extra, "extra-vars", "e", nil, "variables above all others, as `key=value`, @file or JSON (repeatable)")
		set.StringVar(&f.check.Ansible.Suffix, "suffix", ansible.DefaultSuffix, "the `ending` of the variables that are whole references")
		set.Func("pair", "the two `endings` of a repository's and its tag's variables, as _image_repo,_image_tag (repeatable)", f.addPair)
		set.BoolVar(&f.check.Ansible.StrictLayers, "strict-layers", false, "the files of one folder must agree on each variable that is read")
		set.StringVar(&f.check.Sources, "sources", "", "a TagSources `file`, which says where in git the roles and variables are")
		set.BoolVar(&f.check.Ansible.Predicted, "predicted", false, "read each source at its ref, even if an image records its commit")
		set.StringArrayVar(&f.check.Refs, "ref", nil, "another ref for a source or a repository, as `name=ref` (repeatable)")
	})
	help.Section(cmd, "What exists", func(set *pflag.FlagSet) {
		set.StringVar(&f.check.Pushed, "pushed", "", "a `file` of what the build pushed: a list or an SBOM (default: ask the registries)")
		set.TextVar(&f.check.Match, "match", tags.MatchName, "the `part` that must equal a pushed image's: name (the last segment) or full")
		set.StringVar(&f.check.Platform, "platform", "", "count an image in a registry only if it has this `os/arch`")
		set.StringVar(&f.check.Allow, "allow", "", "a `file` of requests that may be missing, each with a reason")
	})
	help.Section(cmd, "Output", func(set *pflag.FlagSet) {
		Output(set, &f.Output, "print the report")
		Mouse(set)
	})
	f.connection.Register(cmd)
}

func (f *Tags) addPair(text string) error {
	pair, err := ansible.ParsePair(text)
	f.check.Ansible.Pairs = append(f.check.Ansible.Pairs, pair)
	return err
}

// TakePaths gives each plain word to the flag before it, and returns those that follow none.
func (f *Tags) TakePaths(words []string) []string { return f.paths.take(words) }

// Options checks the flags, and returns what they say.
func (f *Tags) Options(set *pflag.FlagSet) (check.Options, error) {
	if err := cmp.Or(f.checkValues(), f.checkCombinations(set)); err != nil {
		return check.Options{}, err
	}
	err := f.connection.Validate()
	f.check.Trust, f.check.RegistryHost = f.connection.Registry.Trust, f.connection.Registry.Address.Host
	if f.live {
		f.check.Connect = f.connection.Connect
	}
	return f.check, err
}

func (f *Tags) checkValues() error {
	paths := slices.Concat(f.check.Manifests, []string{f.check.Pushed, f.check.Allow, f.check.Sources})
	switch first := slices.Index(paths, input.Stdin); {
	case len(f.check.Manifests) == 0 && !f.live && !f.check.UsesAnsible():
		return errors.New("say whose requests to check: -f PATH, --live, --roles FOLDER or --sources FILE\nto see an example, run `prune-review demo tags`")
	case f.check.Roles != "" && f.check.Sources != "":
		return errors.New("--roles cannot be given with --sources, whose file names the roles")
	case f.check.Ansible.Suffix == "":
		return errors.New("--suffix cannot be empty: every variable would be an image")
	case first >= 0 && slices.Contains(paths[first+1:], input.Stdin):
		return errors.New("only one flag can read standard input")
	}
	return nil
}

// checkCombinations refuses a flag that would be ignored.
func (f *Tags) checkCombinations(set *pflag.FlagSet) error {
	for _, rule := range []struct {
		names, needs string
		met          bool
	}{
		{"vars extra-vars suffix pair strict-layers", "--roles or --sources", f.check.UsesAnsible()},
		{"predicted ref", "--sources", f.check.Sources != ""},
		{"scan skip-kind", "--live", f.live},
		// A script whose variable is unset must not fall back to something else.
		{"pushed", "a file", f.check.Pushed != ""},
		{"roles", "a folder", f.check.Roles != ""},
		{"sources", "a file", f.check.Sources != ""},
	} {
		for name := range strings.FieldsSeq(rule.names) {
			if set.Changed(name) && !rule.met {
				return fmt.Errorf("--%s needs %s", name, rule.needs)
			}
		}
	}
	return nil
}
