package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/cli/flags"
	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// withUsedRegistries adds, to the refusal of a cluster with no image API, the registries that it pulls from most.
func (a *app) withUsedRegistries(ctx context.Context, f *flags.Review, refusal error) error {
	if !errors.Is(refusal, fault.NoImageAPI) {
		return refusal
	}
	client, err := f.Connection.Connect()
	if err != nil {
		return refusal
	}
	scan := f.Source.Scan
	scan.UsersOnly, scan.SkipRecords = true, true
	var references []model.Reference
	if snapshot, err := client.Load(ctx, scan); err == nil { // the advice does without them
		references = snapshot.References
	}
	return errors.Join(refusal, errors.New(a.invocation.Adapt(registryAdvice(references))))
}

func registryAdvice(references []model.Reference) string {
	const shown = 5
	users := map[string]map[model.ObjectID]bool{}
	for _, reference := range references {
		image, err := model.ParseImageRef(reference.Text)
		if err != nil || image.Path == "" || reference.Strength != model.InUse || reference.Form != model.PullSpec {
			continue
		}
		host := cmp.Or(image.Host, "docker.io")
		if users[host] == nil {
			users[host] = map[model.ObjectID]bool{}
		}
		users[host][reference.User.ObjectID] = true
	}
	hosts := slices.SortedFunc(maps.Keys(users), func(a, b string) int { return cmp.Or(len(users[b])-len(users[a]), cmp.Compare(a, b)) })
	if len(hosts) == 0 {
		return `the command "registry" reviews any other registry`
	}
	var counted []string
	for _, host := range hosts[:min(shown, len(hosts))] {
		counted = append(counted, host+" ("+text.Count(len(users[host]), "workload")+")")
	}
	return "its workloads pull most from " + strings.Join(counted, ", ") + "\nreview one with `prune-review registry " + text.ShellWord(hosts[0]) + "`"
}
