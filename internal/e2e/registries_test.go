//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

func TestRealRegistries(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.oc(t, "create", "deployment", "app", "--image", "registry.corp.example/team/app:pr-1")
	if refused := run(t, c.admin).want(t, 1); !strings.Contains(refused.stderr, "`prune-review registry registry.corp.example`") {
		t.Errorf("a cluster with no image API gets no advice:\n%s", refused.stderr)
	}
	for product, start := range map[string]func(*testing.T) realRegistry{
		"distribution 2.8": startDistribution2, "distribution 3": startDistribution3, "Gitea": startGitea,
	} {
		t.Run(product, func(t *testing.T) {
			t.Parallel()
			pruneRegistry(t, c, start(t))
		})
	}
}

func pruneRegistry(t *testing.T, c *cluster, r realRegistry) {
	login := remote.WithAuth(&authn.Basic{Username: registryUser, Password: registryPassword})
	tag := func(tag string) name.Tag {
		parsed, err := name.NewTag(r.host + "/team/app:" + tag)
		check(t, err)
		return parsed
	}
	image := func(days time.Duration) v1.Image {
		made, err := random.Image(2048, 2)
		check(t, err)
		made, err = mutate.CreatedAt(made, v1.Time{Time: time.Now().Add(-days * 24 * time.Hour)})
		check(t, err)
		return made
	}
	index := func(a, b v1.Image) v1.ImageIndex {
		return mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: a}, mutate.IndexAddendum{Add: b})
	}
	released, platform := image(8), image(6)
	for label, content := range map[string]remote.Taggable{
		"pr-1": image(9), "pr-2": released, "prod": released, "pr-3": image(7), "pr-4": index(platform, image(6)), "pr-5": index(platform, image(2)),
	} {
		check(t, remote.Push(tag(label), content, login, remote.WithJobs(1)))
	}
	logins := tempFile(t, "auth.json", fmt.Sprintf(`{"auths":{%q:{"username":%q,"password":%q}}}`, r.host, registryUser, registryPassword))
	review := func(args ...string) outcome {
		cmd := command(t, c.admin, "prune-review", append([]string{"registry", r.host + "/team", "--force-insecure", "--prune-tags=pr-*", "--keep-tags=1", "--age-from=built"}, args...)...)
		cmd.Env = append(cmd.Env, "REGISTRY_AUTH_FILE="+logins)
		return finish(t, cmd).want(t, 0)
	}
	var plan struct{ Summary struct{ FreedBytes int64 } }
	check(t, json.Unmarshal([]byte(review("-o", "json").stdout), &plan))
	if done := review("--confirm"); !strings.Contains(done.stdout+done.stderr, r.step) {
		t.Errorf("the run does not name %s:\n%s%s", r.step, done.stdout, done.stderr)
	}
	if freed := r.collect(); freed == 0 || r.exact && freed != plan.Summary.FreedBytes {
		t.Errorf("%d bytes were promised, and %d came back", plan.Summary.FreedBytes, freed)
	}
	left, err := remote.List(tag("prod").Context(), login)
	check(t, err)
	if len(left) != 4 {
		t.Errorf("the tags left are %v", left)
	}
	for _, label := range []string{"pr-1", "pr-2", "prod"} {
		kept, err := remote.Image(tag(label), login)
		check(t, err)
		check(t, validate.Image(kept))
	}
	kept, err := remote.Index(tag("pr-5"), login)
	check(t, err)
	check(t, validate.Index(kept))
}
