package flags

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/help"
	"github.com/prune-review/prune-review/internal/session/endpoint"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/registry"
)

// Connection says how to reach a cluster and its registry.
type Connection struct {
	Config kube.Config
	// Registry is set by Validate.
	Registry endpoint.Options

	url, caFile, tokenFile string
	insecure               bool
	// validated keeps the files from being read twice, since they may be pipes.
	validated bool
	// cmd has the context that ends a wait for a login. It is nil in a demo, whose kubeconfig has no plugin.
	cmd *cobra.Command
}

// Register adds the flags.
func (f *Connection) Register(cmd *cobra.Command) {
	f.cmd = cmd
	help.Section(cmd, "Connection", func(set *pflag.FlagSet) {
		set.StringVar(&f.Config.Kubeconfig, "kubeconfig", "", "the kubeconfig `file`")
		set.StringVar(&f.Config.Context, "context", "", "the kubeconfig context's `name`")
		set.StringVarP(&f.Config.Server, "server", "s", "", "the API server's `url`")
		set.StringVar(&f.Config.Token, "token", "", "a bearer `token` for the API server")
		set.StringVar(&f.Config.As, "as", "", "the `user` to impersonate")
		set.Var(timeoutValue{&f.Config.RequestTimeout}, "request-timeout", "the longest `time` that one request may take")
		set.BoolVar(&f.Config.Insecure, "insecure-skip-tls-verify", false, "accept any certificate from the API server")
		set.StringVar(&f.url, "registry-url", "", "the registry's `address` (default: its service, its route or a port-forward)")
		set.StringVar(&f.caFile, "certificate-authority", "", "a PEM `file` of CA certificates to trust for the registry")
		set.BoolVar(&f.insecure, "force-insecure", false, "accept any certificate from the registry, or plain HTTP")
		set.StringVar(&f.tokenFile, "registry-token-file", "", "a `file` with the token for the registry (default: your login's)")
	})
}

// Validate checks the registry's flags, and reads their files.
func (f *Connection) Validate() (err error) {
	if f.validated {
		return nil
	}
	if f.url != "" {
		if f.Registry.Address, err = registry.ParseAddress(f.url); err != nil {
			return fmt.Errorf("invalid --registry-url flag: %w", err)
		}
	}
	if f.Registry.Address.Scheme == "http" && f.caFile != "" && !f.insecure {
		return errors.New("--certificate-authority cannot be specified for insecure http protocol")
	}
	if f.Registry.Trust, err = registry.LoadTrust(f.caFile, f.insecure); err != nil {
		return err
	}
	if f.tokenFile != "" {
		if f.Registry.Token, err = endpoint.TokenFromFile(f.tokenFile); err != nil {
			return err
		}
	}
	f.validated = true
	return nil
}

// Connect checks the flags and logs in. It sends no request.
func (f *Connection) Connect() (*kube.Client, error) {
	if err := f.Validate(); err != nil {
		return nil, err
	}
	return f.connectTo(f.Config)
}

// ConnectContext logs in to another context of the same kubeconfig.
func (f *Connection) ConnectContext(name string) (*kube.Client, error) {
	return f.connectTo(kube.Config{Kubeconfig: f.Config.Kubeconfig, Context: name, RequestTimeout: f.Config.RequestTimeout})
}

// connectTo runs any login plugin now, while it can still use the terminal.
func (f *Connection) connectTo(config kube.Config) (*kube.Client, error) {
	client, err := kube.Connect(config)
	if err != nil || f.cmd == nil {
		return client, err
	}
	return client, client.Login(f.cmd.Context())
}

// firstGiven returns the first of the flags that the command was given, or "".
func (f *Connection) firstGiven(names []string) string {
	for _, name := range names {
		if f.cmd != nil && f.cmd.Flags().Changed(name) {
			return name
		}
	}
	return ""
}
