package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui"
)

// invocationOf takes what a suggested command must repeat. It leaves --token
// out, since messages end up in logs.
func invocationOf(program string, flags *pflag.FlagSet) text.Invocation {
	given := func(names ...string) (words string) {
		for _, name := range names {
			if flag := flags.Lookup(name); flag != nil && flag.Changed {
				words += " --" + name + "=" + text.ShellWord(flag.Value.String())
			}
		}
		return words
	}
	return text.Invocation{
		Program: program, Kubeconfig: given("kubeconfig"), Cluster: given("context", "server", "insecure-skip-tls-verify"),
		Restore: given("as", "registry-url", "certificate-authority", "force-insecure", "registry-token-file"),
	}
}

// adaptedError is an error whose commands can be pasted.
type adaptedError struct {
	cause      error
	invocation text.Invocation
}

func (e adaptedError) Error() string { return e.invocation.Adapt(e.cause.Error()) }
func (e adaptedError) Unwrap() error { return e.cause }

func (a *app) adaptError(err error) error {
	if err == nil {
		return nil
	}
	return adaptedError{advice.Add(err), a.invocation}
}

// withAdaptedCommands does for the screen what note does for standard error.
func (a *app) withAdaptedCommands(images ui.Images) ui.Images {
	reload, remove := images.Reload, images.Delete
	load, check := images.Load, images.CheckRegistry
	images.Load = func(ctx context.Context, progress func(model.KindStatus)) (*prune.Review, error) {
		review, err := load(ctx, progress)
		return review, a.adaptError(err)
	}
	if check != nil {
		images.CheckRegistry = func(ctx context.Context, snapshot *model.Snapshot) error { return a.adaptError(check(ctx, snapshot)) }
	}
	images.AdaptCommands = a.invocation.Adapt
	images.Reload = func(ctx context.Context, previous *model.Snapshot, progress func(model.KindStatus)) (*model.Snapshot, error) {
		snapshot, err := reload(ctx, previous, progress)
		return snapshot, a.adaptError(err)
	}
	images.Delete = func(ctx context.Context, review *prune.Review, emit func(model.Event)) (model.Result, error) {
		result, err := remove(ctx, review, emit)
		for _, events := range [][]model.Event{result.Failed, result.Warned} {
			for i := range events {
				events[i].Err = a.adaptError(events[i].Err)
			}
		}
		return result, a.adaptError(err)
	}
	return images
}
