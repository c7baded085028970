package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
)

func (a *app) demoCommand() *cobra.Command {
	var f imagesFlags
	var images int
	var serve string
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the review on an embedded cluster and registry",
		Long: `Try the review on an embedded cluster and registry.

They listen on loopback, and live only as long as this command. Deleting in the
demo really deletes from them, and touches nothing else.`,
		Example: `  prune-review demo
  prune-review demo --prune-tags 'commit-*' --keep-tags 5 --goal 40Gi
  prune-review demo --serve demo.kubeconfig   # for oc, or any other command`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if images < 0 {
				return errors.New("--images must be greater than or equal to 0")
			}
			return withSandbox(sandbox.Demo(time.Now(), images), func(config kube.Config, folder string) error {
				if serve != "" {
					return a.serveDemo(cmd.Context(), config.Kubeconfig, serve)
				}
				// No command that the demo suggests may reach a real cluster.
				a.invocation.Kubeconfig = " --kubeconfig=" + text.ShellWord(config.Kubeconfig)
				f.source.connection.config, f.source.pins = config, filepath.Join(folder, "pins.yaml")
				f.run.journal = cmp.Or(f.run.journal, filepath.Join(folder, "journal"+journalExtension))
				return a.reviewImages(cmd.Context(), f, nil)
			})
		},
	}
	section(cmd, "The demo", func(flags *pflag.FlagSet) {
		flags.IntVar(&images, "images", 0, "make a cluster of about `n` images (default: a few hundred)")
		flags.StringVar(&serve, "serve", "", "only serve the cluster, and write its kubeconfig to this `file`")
	})
	f.run.register(cmd)
	f.policy.register(cmd, true)
	f.source.register(cmd, false)
	cmd.AddCommand(a.leftoversDemoCommand(), a.demoTagsCommand())
	return cmd
}

// withSandbox serves a cluster on loopback while use runs. Its kubeconfig and
// whatever use puts in the folder are removed afterwards.
func withSandbox(cluster *sandbox.Cluster, use func(config kube.Config, folder string) error, downGroups ...string) error {
	return withDemoFolder(func(folder string) error {
		server, err := cluster.Start(sandbox.Options{})
		if err != nil {
			return err
		}
		defer server.Close()
		if cluster.Get("Deployment", sandbox.RegistryDeployment) != nil {
			server.RunOperator(sandbox.RegistrySetup{Replicas: 2})
		}
		for _, group := range downGroups {
			server.SetDown(group, true)
		}
		config := kube.Config{Kubeconfig: filepath.Join(folder, "kubeconfig")}
		if err := server.WriteKubeconfig(config.Kubeconfig, server.Token); err != nil {
			return err
		}
		return use(config, folder)
	})
}

// withDemoFolder lends use a folder, and removes it afterwards.
func withDemoFolder(use func(folder string) error) (err error) {
	folder, err := os.MkdirTemp("", "prune-review-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	return use(folder)
}

// serveDemo hands the kubeconfig out until ctx ends. It never replaces a real one.
func (a *app) serveDemo(ctx context.Context, kubeconfig, path string) error {
	content, err := os.ReadFile(kubeconfig)
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		old, err := clientcmd.LoadFromFile(path)
		if err != nil || len(old.Contexts) != 1 || old.CurrentContext != "sandbox" {
			return fmt.Errorf("%s exists and is not a demo's kubeconfig: name a new file", path)
		}
	}
	if err := files.Write(path, func(w io.Writer) error { _, err := w.Write(content); return err }); err != nil {
		return err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return err
	}
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	a.note("The demo is serving until ctrl-c. In another terminal:\n  export KUBECONFIG=%s\n  %s", text.ShellWord(path), a.name)
	<-ctx.Done()
	return nil
}
