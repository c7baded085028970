package kube_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
)

func TestRestartRegistry(t *testing.T) {
	client, server := writer(t, sandbox.New(time.Now()), nil)
	registry := server.RunOperator(sandbox.RegistrySetup{Replicas: 2})
	old := registry.Pods()
	if err := client.RestartRegistry(t.Context()); err != nil {
		t.Fatal(err)
	}
	if now := registry.Pods(); len(now) != 2 || slices.Contains(now, old[0]) || slices.Contains(now, old[1]) {
		t.Errorf("the pods were %v, and are %v", old, now)
	}
}

func TestTokenIsCurrent(t *testing.T) {
	for name, login := range map[string]struct {
		user    func(path string) *clientcmdapi.AuthInfo
		content string
	}{
		"file": {func(path string) *clientcmdapi.AuthInfo { return &clientcmdapi.AuthInfo{TokenFile: path} }, "%s\n"},
		"plugin": {func(path string) *clientcmdapi.AuthInfo {
			return &clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
				APIVersion: "client.authentication.k8s.io/v1", Command: "cat", Args: []string{path}, InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
			}}
		}, `{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":%q}}`},
	} {
		t.Run(name, func(t *testing.T) {
			if name == "plugin" && runtime.GOOS == "windows" {
				t.Skip("the plugin is cat")
			}
			server := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
			path := filepath.Join(t.TempDir(), "token")
			issue := func(token string) error { return os.WriteFile(path, fmt.Appendf(nil, login.content, token), 0o600) }
			config := clientcmd.GetConfigFromFileOrDie(server.Kubeconfig)
			config.AuthInfos["sandbox"] = login.user(path)
			first := server.AddUser("first", func(sandbox.Access) bool { return true })
			if err := errors.Join(issue(first), clientcmd.WriteToFile(*config, server.Kubeconfig)); err != nil {
				t.Fatal(err)
			}
			client, err := kube.Connect(kube.Config{Kubeconfig: server.Kubeconfig})
			if err != nil {
				t.Fatal(err)
			}
			if got, err := client.Token(t.Context()); got != first || err != nil {
				t.Errorf("at first: %q, %v", got, err)
			}
			server.Hook(func(r sandbox.Request) int {
				if strings.HasSuffix(r.Header.Get("Authorization"), first) {
					return 401
				}
				return 0
			})
			if err := issue(server.Token); err != nil {
				t.Fatal(err)
			}
			if got, err := client.Token(t.Context()); got != server.Token || err != nil {
				t.Errorf("once the first has expired: %q, %v", got, err)
			}
		})
	}
}

func TestInClusterMeansThisCluster(t *testing.T) {
	client, server := writer(t, sandbox.New(time.Now()), nil)
	t.Setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
	for port, want := range map[string]bool{strings.TrimPrefix(server.URL, "https://127.0.0.1:"): true, "1": false} {
		if t.Setenv("KUBERNETES_SERVICE_PORT", port); client.InCluster() != want {
			t.Errorf("in a pod whose API server has the port %s: want %v", port, want)
		}
	}
}
