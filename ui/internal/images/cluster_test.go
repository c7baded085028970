package images

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/screentest"
)

const (
	day = 24 * time.Hour
	mib = 1 << 20
)

func digestOf(label string) model.Digest { return model.DigestOf([]byte(label)) }

// snapshotBuilder makes images that share a base layer with all others, and
// another with their stream.
type snapshotBuilder struct{ *model.Snapshot }

func (b snapshotBuilder) image(stream model.StreamName, label string, age time.Duration, size int64) {
	blob := func(label string, size int64) model.BlobID {
		return b.Blobs.Add(model.Blob{Digest: digestOf("blob " + label), Size: size})
	}
	b.Images = append(b.Images, model.Image{
		Digest: digestOf(label), Created: screentest.Now.Add(-age), Origin: stream, Managed: true, Size: 120*mib + size,
		Blobs: []model.BlobID{blob("base", 80*mib), blob(stream.String(), 40*mib), blob(label, size)},
	})
}

// stream takes tags as "name:newest older oldest", with one image for each label.
func (b snapshotBuilder) stream(namespace, name string, size int64, tags ...string) {
	stream := model.Stream{Name: model.StreamName{Namespace: namespace, Name: name}, Created: screentest.Now.Add(-400 * day)}
	for _, spec := range tags {
		tagName, labels, _ := strings.Cut(spec, ":")
		tag := model.Tag{Name: tagName}
		for i, label := range strings.Fields(labels) {
			age := time.Duration(2+7*i) * day
			b.image(stream.Name, label, age, size+int64(i)*mib)
			tag.Revisions = append(tag.Revisions, model.Revision{Digest: digestOf(label), Created: screentest.Now.Add(-age)})
		}
		stream.Tags = append(stream.Tags, tag)
	}
	b.Streams = append(b.Streams, stream)
}

func (b snapshotBuilder) use(kind, name, field, reference string, strength model.Strength) {
	b.References = append(b.References, model.Reference{
		User:  &model.User{ObjectID: model.ObjectID{Kind: kind, Namespace: "billing", Name: name}, Created: screentest.Now.Add(-day)},
		Field: field, Text: "registry.example/" + reference, Strength: strength, Stock: kind == "CronJob",
	})
}

// newSnapshot's default plan deletes a4, a7, w4, b4, b5 and loose.
func newSnapshot() *model.Snapshot {
	b := snapshotBuilder{&model.Snapshot{
		Cluster: screentest.Cluster, Taken: screentest.Now, Warnings: []string{"the server's clock is 3m ahead of ours"},
		Pruner: &model.ScheduledPruner{KeepTagRevisions: 3, KeepYoungerThan: model.Duration(time.Hour), NextRun: screentest.Now.Add(15 * time.Hour)},
		Kinds: []model.KindStatus{
			{Resource: "images.image.openshift.io", State: model.KindRead, Objects: 18},
			{Resource: "pods", State: model.KindRead, Objects: 1204},
			{Resource: "builds.build.openshift.io", State: model.KindAbsent},
		},
	}}
	b.stream("shop", "api", 200*mib, "latest:a1 a2 a3 a4 a5 a6 a7", "PR-12:p1")
	b.stream("shop", "web", 30*mib, "latest:w1 w2 w3 w4")
	b.stream("ci", "builder", 900*mib, "main:b1 b2 b3 b4 b5")
	b.image(model.StreamName{Namespace: "shop", Name: "gone"}, "loose", 90*day, 5*mib)
	b.use("CronJob", "settle", "spec.jobTemplate.spec.template.spec.containers[0].image", "shop/api@"+digestOf("a5").String(), model.InUse)
	b.use("Widget", "dashboard", "spec.source", "shop/api@"+digestOf("a6").String(), model.Mentioned)
	return b.Snapshot
}

const policyDeletes = "b4 b5 a4 a7 w4 loose"

// cluster stands in for what the caller hands to the review.
type cluster struct {
	*screentest.Driver
	reviewer *reviewer
	snapshot *model.Snapshot
	// deleted holds the labels of what the last deletion was asked for.
	deleted string
	pins    []model.Pin
}

func startCluster(t testing.TB, change func(*cluster, *Config)) *cluster {
	c := &cluster{snapshot: newSnapshot()}
	images := Config{
		Load: func(context.Context, func(model.KindStatus)) (*prune.Review, error) {
			return prune.New(c.snapshot, model.DefaultPolicy()), nil
		},
		Reload: func(context.Context, *model.Snapshot, func(model.KindStatus)) (*model.Snapshot, error) {
			return c.snapshot, nil
		},
		CheckRegistry: func(context.Context, *model.Snapshot) error { return nil },
		Pin:           func(pin model.Pin) (string, error) { c.pins = append(c.pins, pin); return "pins.yaml", nil },
		Delete: func(_ context.Context, review *prune.Review, _ func(model.Event)) (model.Result, error) {
			c.deleted = labels(review, func(e prune.Entry) bool { return review.Row(e).Verdict == model.VerdictDelete })
			return model.Result{Counts: review.Work().Counts()}, nil
		},
	}
	if change != nil {
		change(c, &images)
	}
	c.Driver = screentest.New(t, images.ReadOnly, func(a *screen.App) { c.reviewer = newReviewer(a, images) })
	return c
}

func openCluster(t testing.TB, change func(*cluster, *Config)) *cluster {
	c := startCluster(t, change)
	c.Resume()
	return c
}

func labels(review *prune.Review, wanted func(prune.Entry) bool) string {
	var found []string
	for e := range prune.Entry(review.Len()) {
		if wanted(e) {
			found = append(found, labelOf(review.Row(e).Digest))
		}
	}
	return strings.Join(found, " ")
}

func labelOf(digest model.Digest) string {
	for label := range strings.FieldsSeq("a0 a1 a2 a3 a4 a5 a6 a7 p1 w1 w2 w3 w4 b1 b2 b3 b4 b5 n1 loose") {
		if digestOf(label) == digest {
			return label
		}
	}
	return digest.Short()
}

// find gives the keys that put the cursor on an image.
func find(label string) string { return " / " + digestOf(label).Short() + " enter " }

// listed names the rows of the list, in their order.
func (d *cluster) listed() string {
	var names []string
	for r, i := d.reviewer, 0; i < len(r.list.Rows); i++ {
		switch id := r.list.Rows[i]; {
		case id == sharedRow:
			names = append(names, sharedName)
		case r.listed.entries:
			names = append(names, labelOf(r.review.Row(prune.Entry(id)).Digest))
		default:
			names = append(names, r.review.Group(prune.Group(id)).Name)
		}
		if current, _ := r.list.Current(); current == r.list.Rows[i] {
			names[i] = ">" + names[i]
		}
	}
	return strings.Join(names, " ")
}
