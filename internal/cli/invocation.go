package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// invocationOf takes what a suggested command must repeat. It leaves --token
// out, since messages end up in logs.
func invocationOf(program string, set *pflag.FlagSet) text.Invocation {
	given := func(names ...string) (words string) {
		for _, name := range names {
			if flag := set.Lookup(name); flag != nil && flag.Changed {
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

// adaptError does for the screen what run and note do for standard error.
func (a *app) adaptError(err error) error {
	if err == nil {
		return nil
	}
	return adaptedError{advice.Add(err), a.invocation}
}

type runFunc[Review any] = func(context.Context, Review, func(model.Event)) (model.Result, error)

// adaptRun is adaptError for every error of a deletion.
func adaptRun[Review any](a *app, run runFunc[Review]) runFunc[Review] {
	return func(ctx context.Context, review Review, emit func(model.Event)) (model.Result, error) {
		result, err := run(ctx, review, func(event model.Event) {
			event.Err = a.adaptError(event.Err)
			emit(event)
		})
		for _, events := range [][]model.Event{result.Failed, result.Warned} {
			for i := range events {
				events[i].Err = a.adaptError(events[i].Err)
			}
		}
		return result, a.adaptError(err)
	}
}
