// Package demo sets up the embedded cluster and the example files that the demos review.
package demo

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
	"github.com/prune-review/prune-review/kube"
)

//go:embed release
var release embed.FS

// WithSandbox serves a cluster on loopback while use runs. Its kubeconfig and
// whatever use puts in the folder are removed afterwards.
func WithSandbox(cluster *sandbox.Cluster, use func(config kube.Config, folder string) error, downGroups ...string) error {
	return withFolder(func(folder string) error {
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

// withFolder lends use a folder, and removes it afterwards.
func withFolder(use func(folder string) error) (err error) {
	folder, err := os.MkdirTemp("", "prune-review-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	return use(folder)
}

// WithUpgrade is WithSandbox for a cluster that has been upgraded from the manifests at oldPath to those at newPath.
func WithUpgrade(use func(config kube.Config, folder, oldPath, newPath string) error) error {
	cluster, oldRelease, newRelease := generate.Upgrade(time.Now())
	return WithSandbox(cluster, func(config kube.Config, folder string) error {
		oldPath, newPath := filepath.Join(folder, "conveyor-1.4.yaml"), filepath.Join(folder, "conveyor-2.0.yaml")
		if err := errors.Join(os.WriteFile(oldPath, []byte(oldRelease), 0o600), os.WriteFile(newPath, []byte(newRelease), 0o600)); err != nil {
			return err
		}
		return use(config, folder, oldPath, newPath)
	}, generate.UpgradeDownGroup)
}

// WithRelease lends use the TagSources file of a release that lacks a tag.
func WithRelease(use func(sources string) error) error {
	return withFolder(func(folder string) error {
		if err := os.CopyFS(folder, release); err != nil {
			return err
		}
		return use(filepath.Join(folder, "release", "release.yml"))
	})
}

// CopyKubeconfig hands the demo's kubeconfig out. It never replaces a real one.
func CopyKubeconfig(kubeconfig, path string) error {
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
	return os.Chmod(path, 0o600)
}
