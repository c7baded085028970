package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/report"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/tags/ansible"
	"github.com/prune-review/prune-review/kube"
)

type tagsFlags struct {
	manifests    []string
	live, strict bool
	scan         kube.Scan

	roles, sources string
	refs           []string
	ansible        ansible.Options

	pushed, platform, allow string
	match                   tags.Match
	output                  report.Format
	connection              connectionFlags
	paths                   pathFlags
}

func (f *tagsFlags) register(cmd *cobra.Command) {
	f.scan.WorkloadsOnly = true
	section(cmd, "Requests of manifests and clusters", func(flags *pflag.FlagSet) {
		flags.VarP(f.paths.value(cmd.Flags(), &f.manifests), "filename", "f", "manifests at this `path`: a file, a folder or - (repeatable)")
		flags.BoolVar(&f.live, "live", false, "the cluster's workloads")
		flags.Var(scanValue{&f.scan.WorkloadsOnly}, "scan", "the `kinds` that --live reads: workloads, or all for custom resources too")
		flags.StringSliceVar(&f.scan.Skip, "skip-kind", nil, "a `resource.group` that --live leaves unread (repeatable)")
		flags.BoolVar(&f.strict, "strict", false, "fail also on images inferred from arguments, env values and unknown kinds")
	})
	section(cmd, "Requests of Ansible", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.roles, "roles", "", "the `folder` that holds the roles")
		flags.Var(f.paths.value(cmd.Flags(), &f.ansible.Overrides), "vars", "variables at this `path`, a file or a folder (repeatable; the last wins)")
		flags.StringArrayVarP(&f.ansible.Extra, "extra-vars", "e", nil, "variables above all others, as `key=value`, @file or JSON (repeatable)")
		flags.StringVar(&f.ansible.Suffix, "suffix", ansible.DefaultSuffix, "the `ending` of the variables that are whole references")
		flags.BoolVar(&f.ansible.StrictLayers, "strict-layers", false, "the files of one folder must agree on each variable that is read")
		flags.StringVar(&f.sources, "sources", "", "a TagSources `file`, which says where in git the roles and variables are")
		flags.BoolVar(&f.ansible.Predicted, "predicted", false, "read each source at its ref, even if an image records its commit")
		flags.StringArrayVar(&f.refs, "ref", nil, "another ref for a source or a repository, as `name=ref` (repeatable)")
	})
	section(cmd, "What exists", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.pushed, "pushed", "", "a `file` of what the build pushed: a list or an SBOM (default: ask the registries)")
		flags.TextVar(&f.match, "match", tags.MatchName, "the `part` that must equal a pushed image's: name (the last segment) or full")
		flags.StringVar(&f.platform, "platform", "", "count an image in a registry only if it has this `os/arch`")
		flags.StringVar(&f.allow, "allow", "", "a `file` of requests that may be missing, each with a reason")
	})
	section(cmd, "Output", func(flags *pflag.FlagSet) { outputFlag(flags, &f.output, "print the report") })
	f.connection.register(cmd)
}

func (f *tagsFlags) validate(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(noArguments(cmd, f.paths.take(args)), f.checkValues(), f.checkCompany(cmd.Flags())); err != nil {
		return err
	}
	return f.connection.registry.validate()
}

func (f *tagsFlags) usesAnsible() bool { return f.roles != "" || f.sources != "" }

func (f *tagsFlags) checkValues() error {
	paths := slices.Concat(f.manifests, []string{f.pushed, f.allow, f.sources})
	switch first := slices.Index(paths, input.Stdin); {
	case len(f.manifests) == 0 && !f.live && !f.usesAnsible():
		return errors.New("say whose requests to check: -f PATH, --live, --roles FOLDER or --sources FILE\nto see an example, run `prune-review demo tags`")
	case f.roles != "" && f.sources != "":
		return errors.New("--roles cannot be given with --sources, whose file names the roles")
	case f.ansible.Suffix == "":
		return errors.New("--suffix cannot be empty: every variable would be an image")
	case first >= 0 && slices.Contains(paths[first+1:], input.Stdin):
		return errors.New("only one flag can read standard input")
	}
	return nil
}

// checkCompany refuses a flag that would be ignored.
func (f *tagsFlags) checkCompany(flags *pflag.FlagSet) error {
	for _, rule := range []struct {
		names, needs string
		met          bool
	}{
		{"vars extra-vars suffix strict-layers", "--roles or --sources", f.usesAnsible()},
		{"predicted ref", "--sources", f.sources != ""},
		{"scan skip-kind", "--live", f.live},
		// A script whose variable is unset must not fall back to something else.
		{"pushed", "a file", f.pushed != ""},
		{"roles", "a folder", f.roles != ""},
		{"sources", "a file", f.sources != ""},
	} {
		for name := range strings.FieldsSeq(rule.names) {
			if flags.Changed(name) && !rule.met {
				return fmt.Errorf("--%s needs %s", name, rule.needs)
			}
		}
	}
	return nil
}

// scope says in a few words what is compared.
func (f *tagsFlags) scope() string {
	requests := slices.Concat(f.manifests, []string{f.roles, f.sources})
	for i, name := range requests {
		if name != "" {
			requests[i] = filepath.Base(name)
		}
	}
	if f.live {
		requests = append(requests, "the cluster")
	}
	scope := strings.Join(slices.DeleteFunc(requests, func(name string) bool { return name == "" }), ", ")
	if f.pushed != "" {
		scope += " against " + filepath.Base(f.pushed)
	}
	return scope
}
