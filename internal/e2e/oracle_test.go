//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
)

const seeds = 16

// policyOf cycles through oc's flags.
func policyOf(seed uint64, options generate.RandomOptions) []string {
	policies := []string{
		"",
		"--keep-tag-revisions=1 --keep-younger-than=0",
		"--keep-tag-revisions=2 --all=false",
		"--keep-tag-revisions=1 --keep-younger-than=60h",
	}
	if !options.OnlyOC {
		policies = append(policies, "--keep-tag-revisions=0 --keep-younger-than=0", "--prune-over-size-limit")
	}
	return strings.Fields(policies[seed%uint64(len(policies))])
}

// pruner runs one of the two programs with --confirm.
type pruner func(t *testing.T, c *cluster, flags []string)

func ours(t *testing.T, c *cluster, flags []string) {
	t.Helper()
	run(t, c.admin, append([]string{"images", "--confirm"}, flags...)...).want(t, 0)
}

// theirs allows oc to fail on links alone, as it does after a complete prune of a copied revision.
func theirs(t *testing.T, c *cluster, flags []string) {
	t.Helper()
	args := append([]string{"adm", "prune", "images", "--confirm", "--registry-url", c.sandbox.RegistryHost}, flags...)
	o := finish(t, command(t, c.admin, "oc", args...))
	failures := strings.Count(o.stderr, "error deleting") + strings.Count(o.stderr, "error updating")
	ofLinks := strings.Count(o.stderr, "error deleting repository") + strings.Count(o.stderr, "error deleting manifest link")
	if ofLinks == 0 || ofLinks != failures {
		o.want(t, 0)
	}
}

// pruned serves a seed's cluster, and returns it as a program left it.
func (c *cluster) pruned(t *testing.T, name string, prune pruner, seed uint64, options generate.RandomOptions) (*sandbox.Cluster, []generate.Need) {
	t.Helper()
	content, needs := generate.Random(time.Now(), seed, options)
	if !t.Run(name, func(t *testing.T) {
		c.serve(t, content)
		prune(t, c, policyOf(seed, options))
	}) {
		t.FailNow()
	}
	return content, needs
}

func TestSameEndStateWhereOCIsRight(t *testing.T) {
	c, options, deleted := startCluster(t), generate.RandomOptions{OnlyOC: true}, 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			want, _ := c.pruned(t, "oc", theirs, seed, options)
			got, needs := c.pruned(t, "ours", ours, seed, options)
			// No pull needs a link, and oc leaves those of untagged images and of an index's children.
			if diff := cmp.Diff(want.State(), got.State(), cmpopts.IgnoreFields(sandbox.State{}, "Links")); diff != "" {
				t.Errorf("with %v (-oc +ours):\n%s", policyOf(seed, options), diff)
			}
			wantIntact(t, got, needs)
			before, _ := generate.Random(time.Now(), seed, options)
			deleted += len(missing(before.State().Images, got.State().Images))
		})
	}
	if deleted == 0 {
		t.Error("no seed had an image to delete")
	}
}

func TestNeverLessKeptThanOC(t *testing.T) {
	c, options, brokenByOC := startCluster(t), generate.RandomOptions{}, 0
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			oc, _ := c.pruned(t, "oc", theirs, seed, options)
			got, needs := c.pruned(t, "ours", ours, seed, options)
			if lost := missing(contents(oc.State()), contents(got.State())); len(lost) > 0 {
				t.Errorf("with %v, only oc kept:\n%s", policyOf(seed, options), strings.Join(lost, "\n"))
			}
			wantIntact(t, got, needs)
			brokenByOC += len(unmet(oc, needs))
		})
	}
	if brokenByOC == 0 {
		t.Error("oc broke nothing, so the seeds do not tell the two programs apart")
	}
}

// wantIntact checks that what is needed can be pulled, and that nothing is half deleted.
func wantIntact(t *testing.T, content *sandbox.Cluster, needs []generate.Need) {
	t.Helper()
	for _, problem := range unmet(content, needs) {
		t.Error(problem)
	}
	for revision, why := range content.Broken() {
		t.Errorf("%s is listed, but %s", revision, why)
	}
	if orphans := content.Orphans(); len(orphans) > 0 {
		t.Errorf("no Image records the blobs %v", orphans)
	}
}

func unmet(content *sandbox.Cluster, needs []generate.Need) []string {
	var problems []string
	for _, need := range needs {
		if why := content.WhyUnpullable(need.Repo, need.Digest); why != "" {
			problems = append(problems, need.By+" cannot pull: "+why)
		}
	}
	return problems
}

// contents names every revision, Image and blob.
func contents(state sandbox.State) []string {
	var all []string
	add := func(prefix string, digests []string) {
		for _, digest := range digests {
			all = append(all, prefix+" "+digest)
		}
	}
	for tag, digests := range state.Tags {
		add(tag, digests)
	}
	add("image", state.Images)
	add("blob", state.Blobs)
	return all
}

// missing returns what the first list has and the second lacks.
func missing(all, have []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(have, s) })
}
