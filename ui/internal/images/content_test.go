package images

import (
	"context"
	"strconv"
	"testing"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screentest"
)

// addDeployment adds one whose pods run an image of shop/api.
func (b snapshotBuilder) addDeployment(label string, pods int) (deployment model.ObjectID) {
	deployment = model.ObjectID{Group: "apps", Kind: "Deployment", Namespace: "billing", Name: "api"}
	set := model.ObjectID{Group: "apps", Kind: "ReplicaSet", Namespace: "billing", Name: "api-2"}
	b.addOwned(model.ObjectID{}, deployment, model.StateActive, label)
	b.addOwned(deployment, set, model.StateActive, label)
	for i := range pods {
		b.addOwned(set, model.ObjectID{Kind: "Pod", Namespace: "billing", Name: "api-2-" + strconv.Itoa(i)}, model.StateActive, label)
	}
	return deployment
}

func (b snapshotBuilder) addOwned(owner, object model.ObjectID, state model.State, label string) {
	b.use(object.Kind, object.Name, "spec.containers[0].image", "shop/api@"+digestOf(label).String(), model.InUse)
	user := b.References[len(b.References)-1].User
	user.ObjectID, user.Owner, user.State = object, owner, state
}

// withContent has a deployment that runs a1 and can roll back to a7, a suspended
// cron job on a5, and labels on the images of shop/api.
func withContent(c *cluster, _ *Config) {
	b := snapshotBuilder{c.snapshot}
	b.References[0].User.State, b.References[0].User.LastRun = model.StateSuspended, screentest.Now.Add(-40*day)
	b.addOwned(b.addDeployment("a1", 6), model.ObjectID{Group: "apps", Kind: "ReplicaSet", Namespace: "billing", Name: "api-1"}, model.StateRollback, "a7")
	for i := range 7 {
		b.Images[i].Provenance = &model.Provenance{Commit: "e3194f" + strconv.Itoa(i+1) + "0aa", Source: "https://git.example/acme/web.git", Message: "Retry settlement"}
	}
}

func TestTheWorkloadsTabLeadsFromACostToARevision(t *testing.T) {
	c := openCluster(t, withContent)
	c.Resize(100, 30)
	c.Press("2")
	c.Sees("206 MiB billing deployment/api 6 pods, and 1 rollback revision", "204 MiB billing cronjob/settle suspended, last ran 40d ago", "410 MiB idle")
	c.Golden("workloads")
	c.Press("d")
	c.Sees("revisionHistoryLimit")
	c.Press("esc f")
	c.Lacks("deployment/api")
	c.Press("f g enter")
	c.Golden("workload-holds")
	c.Press("j enter d")
	c.Sees("IDLE", "deployment/api in billing → 1 replica set", "kept for a rollback", `e3194f70aa "Retry settlement"`)
}

func TestTheWorkloadsTabFollowsThePolicy(t *testing.T) {
	c := openCluster(t, withContent)
	c.Press("2 1 + + 2")
	c.Sees("0 B billing cronjob/settle")
}

func TestFiltersFindIdleRowsCommitsAndSources(t *testing.T) {
	for filter, want := range map[string]string{
		"idle":                          ">a5 a7",
		"in space use":                  ">a1 a5 a7",
		"e3194f4":                       ">a4",
		"commit:e3 space idle":          ">a5 a7",
		"source:git.example/acme/web":   ">a1 a2 a3 a4 a5 a6 a7",
		"https://git.example/acme/web.": ">a1 a2 a3 a4 a5 a6 a7",
		"web":                           ">w1 w2 w3 w4",
	} {
		c := openCluster(t, withContent)
		if c.Press("/ " + filter + " enter"); c.listed() != want {
			t.Errorf("%s lists %q, want %q", filter, c.listed(), want)
		}
	}
}

func TestALayerLeadsToWhoSharesIt(t *testing.T) {
	c := openCluster(t, withContent)
	c.Press(find("a4") + "L")
	c.Sees("40 MiB", "with 7 images of this stream", "203 MiB", "only here")
	c.Golden("layers")
	c.Press("j enter")
	c.Sees("in 8 revisions")
	c.Golden("layer-sharing")
	c.Press("G enter d")
	c.Sees("DELETE", "e3194f40aa")
}

func TestARevisionThatFreesNothingSaysWhy(t *testing.T) {
	const a4 = 3 // its place among the images, and among its tag's revisions
	for want, arrange := range map[string]func(*cluster, *Config){
		"Another row has this image too": func(c *cluster, _ *Config) {
			api := &c.snapshot.Streams[0]
			api.Tags = append(api.Tags, model.Tag{Name: "stable", Revisions: api.Tags[0].Revisions[a4 : a4+1]})
		},
		"No layer is its own": func(c *cluster, _ *Config) { c.snapshot.Images[a4].Blobs = c.snapshot.Images[0].Blobs },
		"The policy leaves the registry alone": func(c *cluster, config *Config) {
			config.Load = func(context.Context, func(model.KindStatus)) (*prune.Review, error) {
				return prune.New(c.snapshot, model.Policy{KeepBlobs: true}), nil
			}
		},
	} {
		c := openCluster(t, arrange)
		c.Press(find("a4") + "d")
		c.Sees(want)
	}
}

// BenchmarkKeyOn50000Pods moves among 200 tags of one image that 50,000 pods run, with the pane open.
func BenchmarkKeyOn50000Pods(b *testing.B) {
	c := openCluster(b, func(c *cluster, _ *Config) {
		api := &c.snapshot.Streams[0]
		for i := range 200 {
			api.Tags = append(api.Tags, model.Tag{Name: "commit-" + strconv.Itoa(i), Revisions: api.Tags[0].Revisions[:1]})
		}
		snapshotBuilder{c.snapshot}.addDeployment("a1", 50_000)
	})
	c.Resize(200, 50)
	c.Press("/ commit- enter")
	c.Sees("50,000 pods")
	for b.Loop() {
		c.Send(screentest.KeyMsg("j"))
	}
}

// BenchmarkWorkloadsTab opens the tab on 200,000 images and 80,000 workloads.
func BenchmarkWorkloadsTab(b *testing.B) {
	c := openCluster(b, func(c *cluster, _ *Config) { c.snapshot = largeSnapshot() })
	for b.Loop() {
		c.reviewer.version++
		c.Press("2")
	}
}
