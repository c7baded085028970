package cli

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// connectionFlags say how to reach a cluster and its registry.
type connectionFlags struct {
	config   kube.Config
	registry registryFlags
	// cmd has the flags, and the context that ends a wait for a login. It is
	// nil in a demo, whose kubeconfig has no plugin.
	cmd *cobra.Command
}

func (f *connectionFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	section(cmd, "Connection", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.config.Kubeconfig, "kubeconfig", "", "the kubeconfig `file`")
		flags.StringVar(&f.config.Context, "context", "", "the kubeconfig context's `name`")
		flags.StringVarP(&f.config.Server, "server", "s", "", "the API server's `url`")
		flags.StringVar(&f.config.Token, "token", "", "a bearer `token` for the API server")
		flags.StringVar(&f.config.As, "as", "", "the `user` to impersonate")
		flags.Var(timeoutValue{&f.config.RequestTimeout}, "request-timeout", "the longest `time` that one request may take")
		flags.BoolVar(&f.config.Insecure, "insecure-skip-tls-verify", false, "accept any certificate from the API server")
		f.registry.register(flags)
	})
}

// connect checks the flags and logs in. It sends no request.
func (f *connectionFlags) connect() (*kube.Client, error) {
	if err := f.registry.validate(); err != nil {
		return nil, err
	}
	return f.connectTo(f.config)
}

// connectTo runs any login plugin now, while it can still use the terminal.
func (f *connectionFlags) connectTo(config kube.Config) (*kube.Client, error) {
	client, err := kube.Connect(config)
	if err != nil || f.cmd == nil {
		return client, err
	}
	return client, client.Login(f.cmd.Context())
}

// timeoutValue is a duration that, as in kubectl, may be a number of seconds.
type timeoutValue struct{ *time.Duration }

func (timeoutValue) Type() string { return "duration" }

func (v timeoutValue) Set(text string) error {
	if _, err := strconv.ParseUint(text, 10, 32); err == nil {
		text += "s"
	}
	d, err := model.ParseDuration(text)
	*v.Duration = max(0, time.Duration(d))
	return err
}
