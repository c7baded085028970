package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
)

func (a *app) demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the review on an embedded cluster and registry",
		Args:  noArguments,
	}
	cmd.AddCommand()
	return cmd
}

// withSandbox serves a cluster on loopback while use runs. Its kubeconfig and
// whatever use puts in the folder are removed afterwards.
func withSandbox(cluster *sandbox.Cluster, use func(config kube.Config, folder string) error) (err error) {
	folder, err := os.MkdirTemp("", "prune-review-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	server, err := cluster.Start(sandbox.Options{})
	if err != nil {
		return err
	}
	defer server.Close()
	config := kube.Config{Kubeconfig: filepath.Join(folder, "kubeconfig")}
	if err := server.WriteKubeconfig(config.Kubeconfig, server.Token); err != nil {
		return err
	}
	return use(config, folder)
}
