package kube

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func editKubeconfig(t *testing.T, s *sandbox.Server, edit func(*clientcmdapi.Config)) {
	t.Helper()
	config, err := clientcmd.LoadFromFile(s.Kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	edit(config)
	if err := clientcmd.WriteToFile(*config, s.Kubeconfig); err != nil {
		t.Fatal(err)
	}
}

// usePlugin logs in with a script, which runs the commands and then gives what $token holds.
func usePlugin(t *testing.T, s *sandbox.Server, commands string) {
	t.Helper()
	const version = "client.authentication.k8s.io/v1"
	script := commands + `; printf '{"apiVersion":"` + version + `","kind":"ExecCredential","status":{"token":"%s"}}' "$token"`
	editKubeconfig(t, s, func(c *clientcmdapi.Config) {
		c.AuthInfos["sandbox"] = &clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
			APIVersion: version, Command: "sh", Args: []string{"-c", script}, InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
		}}
	})
}

func expire(s *sandbox.Server, token string) {
	failing(func(r sandbox.Request) bool { return r.Header.Get("Authorization") == "Bearer "+token }, http.StatusUnauthorized)(s)
}

func anything(sandbox.Access) bool { return true }

func TestALoginThatFailsOrIsInterrupted(t *testing.T) {
	s := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
	usePlugin(t, s, "exit 3")
	wantErrorSaying(t, impatient(t, Config{Kubeconfig: s.Kubeconfig}).api.Login(t.Context()), "login plugin failed")
	usePlugin(t, s, "sleep 1; token=late")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := impatient(t, Config{Kubeconfig: s.Kubeconfig}).api.Login(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

// useOIDC logs in with an ID token that cannot be refreshed, and returns it.
func useOIDC(t *testing.T, s *sandbox.Server, expires time.Time) (token string) {
	t.Helper()
	token = "e30." + base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, `{"exp":%d}`, expires.Unix())) + ".e30"
	editKubeconfig(t, s, func(c *clientcmdapi.Config) {
		c.AuthInfos["sandbox"] = &clientcmdapi.AuthInfo{AuthProvider: &clientcmdapi.AuthProviderConfig{
			// client-go remembers a token by these, and another test may have had this port.
			Name: "oidc", Config: map[string]string{"client-id": s.Token, "idp-issuer-url": s.URL, "id-token": token},
		}}
	})
	return token
}

func serveAnyToken(t *testing.T) *sandbox.Server {
	t.Helper()
	return sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{Delegate: func(string, sandbox.Access) (bool, error) { return true, nil }})
}

func TestAnOIDCLoginWorks(t *testing.T) {
	s := serveAnyToken(t)
	token := useOIDC(t, s, time.Now().Add(time.Hour))
	if got, err := impatient(t, Config{Kubeconfig: s.Kubeconfig}).api.Token(t.Context()); got != token || err != nil {
		t.Errorf("token %q, error %v", got, err)
	}
}

func TestANewOIDCLoginIsPickedUp(t *testing.T) {
	for name, lasts := range map[string]time.Duration{"the server refuses the old token": time.Hour, "the old token has run out": -time.Hour} {
		t.Run(name, func(t *testing.T) {
			s := serveAnyToken(t)
			expire(s, useOIDC(t, s, time.Now().Add(lasts)))
			client := impatient(t, Config{Kubeconfig: s.Kubeconfig})
			if _, err := client.api.Token(t.Context()); err == nil {
				t.Fatal("the old token was accepted")
			}
			token := useOIDC(t, s, time.Now().Add(2*time.Hour))
			mustLoad(t, client, Scan{WorkloadsOnly: true})
			if got, err := client.api.Token(t.Context()); got != token || err != nil {
				t.Errorf("token %q, error %v", got, err)
			}
		})
	}
}

func TestAPluginIsRunAgainWhenItsTokenIsRefused(t *testing.T) {
	s := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
	folder := t.TempDir()
	usePlugin(t, s, fmt.Sprintf("token=$(cat '%s')", savedFile(t, folder, "token", s.Token)))
	client := impatient(t, Config{Kubeconfig: s.Kubeconfig})
	mustLoad(t, client, Scan{WorkloadsOnly: true})
	expire(s, s.Token)
	savedFile(t, folder, "token", s.AddUser("alice", anything))
	if user := mustLoad(t, client, Scan{WorkloadsOnly: true}).Cluster.User; user != "alice" {
		t.Errorf("user = %s", user)
	}
}

func TestWhichNewLoginIsPickedUp(t *testing.T) {
	sameUser := func(c *clientcmdapi.Config, token string) { c.AuthInfos["sandbox"].Token = token }
	newContext := func(cluster string) func(*clientcmdapi.Config, string) {
		return func(c *clientcmdapi.Config, token string) {
			c.Clusters["other"] = &clientcmdapi.Cluster{Server: "https://127.0.0.1:1"}
			c.AuthInfos["new"] = &clientcmdapi.AuthInfo{Token: token}
			c.Contexts["new"], c.CurrentContext = &clientcmdapi.Context{Cluster: cluster, AuthInfo: "new"}, "new"
		}
	}
	for name, c := range map[string]struct {
		flags    func(*sandbox.Server) Config
		login    func(*clientcmdapi.Config, string)
		pickedUp bool
	}{
		"the same user": {login: sameUser, pickedUp: true},
		"a new context": {login: newContext("sandbox"), pickedUp: true},
		"the same user, though another cluster is current": {pickedUp: true, login: func(c *clientcmdapi.Config, token string) {
			newContext("other")(c, "foreign")
			sameUser(c, token)
		}},
		"another server":                {login: newContext("other")},
		"another server, with --server": {login: newContext("other"), flags: func(s *sandbox.Server) Config { return Config{Server: s.URL} }},
		"a new context, with --context": {login: newContext("sandbox"), flags: func(*sandbox.Server) Config { return Config{Context: "sandbox"} }},
		"with --token":                  {login: sameUser, flags: func(s *sandbox.Server) Config { return Config{Token: s.Token} }},
	} {
		t.Run(name, func(t *testing.T) {
			s := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
			var config Config
			if c.flags != nil {
				config = c.flags(s)
			}
			config.Kubeconfig = s.Kubeconfig
			forAPI, forRegistry := impatient(t, config), impatient(t, config)
			expire(s, s.Token)
			_, err := forAPI.Load(t.Context(), Scan{WorkloadsOnly: true})
			wantErrorSaying(t, err, "oc login")

			token := s.AddUser("alice", anything)
			editKubeconfig(t, s, func(config *clientcmdapi.Config) { c.login(config, token) })
			_, err = forAPI.Load(t.Context(), Scan{WorkloadsOnly: true})
			got, _ := forRegistry.api.Token(t.Context())
			if (err == nil) != c.pickedUp || (got == token) != c.pickedUp {
				t.Errorf("error %v; the registry gets the new token: %t", err, got == token)
			}
		})
	}
}
