package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/rbac"
)

type rbacFlags struct {
	connection           flags.Connection
	duties               rbac.Duties
	user, serviceAccount string
}

func (a *app) rbacCommand() *cobra.Command {
	var f rbacFlags
	cmd := &cobra.Command{
		Use:   "rbac",
		Short: "Print the smallest role for this cluster's kinds",
		Long: `Print the smallest ClusterRole that can review and prune this cluster's images.

It lists the kinds that the cluster serves now, so print it again after
installing an operator. The command itself changes nothing.

Where the state namespace exists, the role can record runs and empty the trash
there. With --trash or --protect, the manifests create it if need be.`,
		Example: `  prune-review rbac --user alice --port-forward | oc apply -f -
  prune-review rbac --service-account prune-review/pruner --trash --protect > deploy/rbac.yaml`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.printRole(cmd, &f) },
	}
	help.Section(cmd, "Who gets it", func(set *pflag.FlagSet) {
		set.StringVar(&f.user, "user", "", "also bind it to the user of this `name`")
		set.StringVar(&f.serviceAccount, "service-account", "", "also bind it to the service account `ns/name`")
	})
	help.Section(cmd, "What it reads", func(set *pflag.FlagSet) {
		set.Var(flags.ScanValue{WorkloadsOnly: &f.duties.Cluster.WorkloadsOnly}, "scan", "which `kinds`: all, or only the workloads that oc reads")
		set.StringSliceVar(&f.duties.Cluster.Skip, "skip-kind", nil, "leave out one `resource.group`")
		set.BoolVar(&f.duties.Cluster.Helm, "helm", false, "Secrets and ConfigMaps, for Helm's releases")
	})
	help.Section(cmd, "What else it may do", func(set *pflag.FlagSet) {
		set.BoolVar(&f.duties.Cluster.RemoveSpecTags, "remove-tags", false, "remove tags from the specs of streams")
		set.BoolVar(&f.duties.Cluster.ReadLayers, "restore", false, "check that an image still has its blobs, for restore")
		set.BoolVar(&f.duties.Cluster.PortForward, "port-forward", false, "reach a registry that has no route from outside the cluster")
		set.BoolVar(&f.duties.Cluster.RestartRegistry, "restart-registry", false, "evict the registry's pods, to restart it")
		set.BoolVar(&f.duties.Cluster.PausePushes, "pause-pushes", false, "change the registry's Config, to make it read-only for a run")
		set.BoolVar(&f.duties.State.Trash, "trash", false, "move revisions to the trash, and restore them")
		set.BoolVar(&f.duties.State.Protect, "protect", false, "write the holds of protect")
		flags.StateNamespace(set, &f.duties.StateNamespace)
	})
	f.connection.Register(cmd)
	return cmd
}

func (a *app) printRole(cmd *cobra.Command, f *rbacFlags) error {
	subject, err := f.subject()
	if err != nil {
		return err
	}
	cluster, err := f.connection.Connect()
	if err != nil {
		return err
	}
	role, err := rbac.RoleFor(cmd.Context(), cluster, f.duties)
	if err != nil {
		return err
	}
	manifests, err := rbac.Manifests(role, subject)
	if err != nil {
		return err
	}
	if subject == nil {
		a.note("a role grants nothing until it is bound: --user or --service-account prints the binding too")
	}
	_, err = fmt.Fprint(a.out, "# Made by `prune-review rbac`. Make it again when the cluster gains a kind.\n", manifests)
	return err
}

// subject is nil when the role is for nobody in particular.
func (f *rbacFlags) subject() (*rbacv1.Subject, error) {
	switch {
	case f.user != "" && f.serviceAccount != "":
		return nil, errors.New("--user cannot be specified with --service-account: print a role for each")
	case f.user != "":
		return &rbacv1.Subject{Kind: rbacv1.UserKind, APIGroup: rbacv1.GroupName, Name: f.user}, nil
	case f.serviceAccount == "":
		return nil, nil
	}
	namespace, name, _ := strings.Cut(f.serviceAccount, "/")
	if len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) > 0 {
		return nil, fmt.Errorf("--service-account %q is not namespace/name", f.serviceAccount)
	}
	return &rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: name}, nil
}
