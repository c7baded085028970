package flags

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/internal/report"
)

// DefaultFinalizerWait is the default of --wait.
const DefaultFinalizerWait = 15 * time.Second

// Leftovers holds the flags of the command leftovers.
type Leftovers struct {
	Connection                 Connection
	Sides                      upgrade.Options
	Offline, Confirm, ReadOnly bool
	Output                     report.Format
	Backup                     string
	Wait                       time.Duration

	namespace string
	paths     pathFlags
}

// Register adds the flags.
func (f *Leftovers) Register(cmd *cobra.Command) {
	f.Sides.Renamed = map[string]string{}
	paths := func(list *[]string) pflag.Value { return f.paths.value(cmd.Flags(), list) }
	help.Section(cmd, "The two sides (each may be repeated)", func(set *pflag.FlagSet) {
		set.Var(paths(&f.Sides.NewPaths), "new", "the new release's manifests: each `path` is a file, a folder, or - for standard input")
		set.Var(paths(&f.Sides.OldPaths), "old", "the old release's manifests, at a `path` as for --new")
		set.StringArrayVar(&f.Sides.Owners, "old-owner", nil, "the live objects that `kind/name` owns")
		set.StringArrayVar(&f.Sides.Helm, "old-helm", nil, "the manifest of a Helm `release[:revision]`, by default the one before the last upgrade")
		set.StringArrayVar(&f.Sides.Selectors, "old-selector", nil, "the live objects with these `labels`; they start as keep")
		set.Var(namespaceMap(f.Sides.Renamed), "map-namespace", "read the manifests' namespace as another, given as `from=to`")
	})
	help.Section(cmd, help.DefaultSection, func(set *pflag.FlagSet) {
		set.StringVarP(&f.namespace, "namespace", "n", "", "the `namespace` of manifests without one, and of the owner, the Helm release or the labels (default: the context's)")
		set.BoolVar(&f.Offline, "offline", false, "judge from the manifests alone")
		f.RegisterOutput(set)
		set.BoolVar(&f.ReadOnly, "read-only", false, "the screen cannot delete")
		set.StringVar(&f.Backup, "backup", "", "the `path` of the backup: a new file, or a folder (default: the state folder)")
		set.Var(timeoutValue{&f.Wait}, "wait", "the `time` that finalizers get, at each stage of the deletion")
		set.StringSliceVar(&f.Sides.SkipKinds, "skip-kind", nil, "do not list `resource.group`, and risk deleting what it uses")
	})
	f.Connection.Register(cmd)
}

// Validate gives each plain word to the flag before it, and checks the flags.
func (f *Leftovers) Validate(args []string) error {
	stray := f.paths.take(args)
	fromCluster := len(f.Sides.Owners)+len(f.Sides.Helm)+len(f.Sides.Selectors) > 0
	notStdin := func(path string) bool { return path != input.Stdin }
	switch {
	case len(stray) > 0:
		return fmt.Errorf("say which side %s is: put --old or --new before it", stray[0])
	case len(f.Sides.NewPaths) == 0:
		return errors.New("give the new release's manifests with --new")
	case len(f.Sides.OldPaths) == 0 && !fromCluster:
		return errors.New("name the old release with --old, --old-owner, --old-helm or --old-selector")
	case len(slices.DeleteFunc(slices.Concat(f.Sides.OldPaths, f.Sides.NewPaths), notStdin)) > 1:
		return errors.New("standard input can be read only once")
	case f.Offline && fromCluster:
		return errors.New("--old-owner, --old-helm and --old-selector read the cluster, which --offline forbids")
	case f.Confirm && f.Offline:
		return errors.New("--confirm conflicts with --offline: only the cluster can tell what is safe to delete")
	case f.Confirm && f.ReadOnly:
		return errors.New("--confirm conflicts with --read-only")
	}
	return nil
}

// RegisterOutput adds the flags that the demo has too.
func (f *Leftovers) RegisterOutput(set *pflag.FlagSet) {
	Output(set, &f.Output, "print the findings")
	Mouse(set)
	set.BoolVar(&f.Confirm, "confirm", false, "delete, without the screen")
}

// Connect also chooses the namespace. Offline, a kubeconfig is read only for that.
func (f *Leftovers) Connect() error {
	client, err := f.Connection.Connect()
	if config := f.Connection.Config; err != nil && (!f.Offline || cmp.Or(config.Kubeconfig, config.Context) != "") {
		return err
	}
	switch {
	case f.namespace != "":
		f.Sides.Namespace, f.Sides.NamespaceFrom, f.Sides.SelectorNamespace = f.namespace, "-n", f.namespace
	case client != nil:
		f.Sides.Namespace, f.Sides.NamespaceFrom = client.Namespace(), "the context (-n sets another)"
	default:
		f.Sides.Namespace, f.Sides.NamespaceFrom = "default", "the lack of a context (-n sets another)"
	}
	if !f.Offline {
		f.Sides.Client = client
	}
	return nil
}

// namespaceMap is the value of --map-namespace.
type namespaceMap map[string]string

func (namespaceMap) Type() string   { return "from=to" }
func (namespaceMap) String() string { return "" }

func (m namespaceMap) Set(pair string) error {
	from, to, _ := strings.Cut(pair, "=")
	if len(validation.IsDNS1123Label(from))+len(validation.IsDNS1123Label(to)) > 0 {
		return errors.New("give two namespaces, as FROM=TO")
	}
	if earlier, mapped := m[from]; mapped && earlier != to {
		return fmt.Errorf("%s is mapped to %s already", from, earlier)
	}
	m[from] = to
	return nil
}
