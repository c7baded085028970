package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/kube"
)

type rbacFlags struct {
	connection           connectionFlags
	duties               kube.Duties
	user, serviceAccount string
}

func (a *app) rbacCommand() *cobra.Command {
	var f rbacFlags
	cmd := &cobra.Command{
		Use:   "rbac",
		Short: "Print the smallest role for this cluster's kinds",
		Long: `Print the smallest ClusterRole that can review and prune this cluster's images.

It lists the kinds that the cluster serves now, so print it again after
installing an operator. The command itself changes nothing.`,
		Example: `  prune-review rbac --user alice --port-forward | oc apply -f -
  prune-review rbac --service-account prune-review/pruner > deploy/rbac.yaml`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.printRole(cmd, &f) },
	}
	section(cmd, "Who gets it", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.user, "user", "", "also bind it to the user of this `name`")
		flags.StringVar(&f.serviceAccount, "service-account", "", "also bind it to the service account `ns/name`")
	})
	section(cmd, "What it reads", func(flags *pflag.FlagSet) {
		flags.Var(scanValue{&f.duties.WorkloadsOnly}, "scan", "which `kinds`: all, or only the workloads that oc reads")
		flags.StringSliceVar(&f.duties.Skip, "skip-kind", nil, "leave out one `resource.group`")
		flags.BoolVar(&f.duties.Helm, "helm", false, "Secrets and ConfigMaps, for Helm's releases")
	})
	section(cmd, "What else it may do", func(flags *pflag.FlagSet) {
		flags.BoolVar(&f.duties.RemoveSpecTags, "remove-tags", false, "remove tags from the specs of streams")
		flags.BoolVar(&f.duties.ReadLayers, "restore", false, "check that an image still has its blobs, for restore")
		flags.BoolVar(&f.duties.PortForward, "port-forward", false, "reach a registry that has no route from outside the cluster")
		flags.BoolVar(&f.duties.RestartRegistry, "restart-registry", false, "evict the registry's pods, to restart it")
		flags.BoolVar(&f.duties.PausePushes, "pause-pushes", false, "change the registry's Config, to make it read-only for a run")
	})
	f.connection.register(cmd)
	return cmd
}

func (a *app) printRole(cmd *cobra.Command, f *rbacFlags) error {
	subject, err := f.subject()
	if err != nil {
		return err
	}
	cluster, err := f.connection.connect()
	if err != nil {
		return err
	}
	role, err := cluster.Role(cmd.Context(), f.duties)
	if err != nil {
		return err
	}
	var documents []string
	for _, object := range roleObjects(role, subject) {
		document, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		documents = append(documents, string(document))
	}
	if subject == nil {
		a.note("a role grants nothing until it is bound: --user or --service-account prints the binding too")
	}
	_, err = fmt.Fprint(a.out, "# Made by `prune-review rbac`. Make it again when the cluster gains a kind.\n", strings.Join(documents, "---\n"))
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

// roleObjects names them after the subject, so that applying one subject's
// rights does not overwrite another's.
func roleObjects(role kube.Role, subject *rbacv1.Subject) (objects []metav1.Object) {
	name := "prune-review"
	if subject != nil {
		name += ":" + strings.NewReplacer("/", "-", "%", "-").Replace(strings.TrimPrefix(subject.Namespace+":"+subject.Name, ":"))
	}
	typeOf := func(kind string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind}
	}
	// The cluster's two kinds have the fields of the namespaced ones.
	add := func(kind, namespace string, rules []rbacv1.PolicyRule) {
		meta := metav1.ObjectMeta{Namespace: namespace, Name: name}
		objects = append(objects, &rbacv1.Role{TypeMeta: typeOf(kind), ObjectMeta: meta, Rules: rules})
		if subject != nil {
			objects = append(objects, &rbacv1.RoleBinding{
				TypeMeta: typeOf(kind + "Binding"), ObjectMeta: meta, Subjects: []rbacv1.Subject{*subject},
				RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: kind, Name: name},
			})
		}
	}
	add("ClusterRole", "", role.Cluster)
	if len(role.Registry) > 0 {
		add("Role", kube.RegistryNamespace, role.Registry)
	}
	return objects
}
