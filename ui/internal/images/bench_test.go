package images

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/ui/internal/screentest"
)

// largeSnapshot has 200,000 images of ten layers and 500,000 revisions, half of
// them in one namespace, and a pod and a replica set for every fifth image.
// One image is run by 50,000 pods in 500 namespaces.
func largeSnapshot() *model.Snapshot {
	b := snapshotBuilder{&model.Snapshot{Taken: screentest.Now, Pruner: newSnapshot().Pruner}}
	for s := range 2000 {
		name := model.StreamName{Namespace: "team-" + strconv.Itoa(s%2*s%200), Name: "service-" + strconv.Itoa(s)}
		tags := []model.Tag{{Name: "latest"}, {Name: "stable"}}
		for i := range 100 {
			label, age := fmt.Sprint(s, " ", i), time.Duration(i)*day+time.Duration(s)*time.Minute
			b.image(name, label, age, int64((s*7919+i*104729)%(200*mib)))
			image := &b.Images[len(b.Images)-1]
			for layer := range 7 {
				owner := []string{"base", name.String(), label}[layer%3]
				image.Blobs = append(image.Blobs, b.Blobs.Add(model.Blob{Digest: digestOf(fmt.Sprint(owner, " layer ", layer)), Size: mib}))
			}
			revision := model.Revision{Digest: image.Digest, Created: image.Created}
			tags[0].Revisions, tags[1].Revisions = append(tags[0].Revisions, revision), append(tags[1].Revisions, revision)
			if i%2 == 0 {
				tags = append(tags, model.Tag{Name: "commit-" + image.Digest.Short(), Revisions: []model.Revision{revision}})
			}
			for _, kind := range []string{"Pod", "ReplicaSet"} {
				if i%5 == 0 {
					b.use(kind, name.Name+"-"+strconv.Itoa(i), "spec.containers[0].image", name.String()+"@"+image.Digest.String(), model.InUse)
				}
			}
		}
		b.Streams = append(b.Streams, model.Stream{Name: name, Created: screentest.Now.Add(-400 * day), Tags: tags})
	}
	for i := range 50_000 {
		b.use("Pod", "crowd-"+strconv.Itoa(i), "spec.containers[0].image", "team-0/service-0@"+digestOf("0 7").String(), model.InUse)
		b.References[len(b.References)-1].User.Namespace = "tenant-" + strconv.Itoa(i%500)
	}
	return b.Snapshot
}

// BenchmarkKey measures from a key to the finished frame, in colour at 160x50,
// with all the work in the background that the key starts.
func BenchmarkKey(b *testing.B) {
	defer lipgloss.SetColorProfile(lipgloss.ColorProfile())
	lipgloss.SetColorProfile(termenv.ANSI)
	d := openCluster(b, func(c *cluster, _ *Config) { c.snapshot = largeSnapshot() })
	d.Resize(160, 50)
	const everything, aRevision = "/ team enter ", "/ team space delete enter "
	for _, c := range []struct{ name, before, key, after string }{
		{"move", everything, "j", ""},
		{"toggle", aRevision, "space", ""},
		{"undo", aRevision + "space", "u", "space"},
		{"explain", everything, "d", "esc"},
		{"open a namespace", "", "enter", "esc"},
		{"filter by name", "/ service-1", "2", "ctrl+u service-1"},
		{"filter by digest", "/ abc", "d", "ctrl+u abc"},
		{"filter by reason", "/ newes", "t", "ctrl+u newes"},
		{"sort everything", everything, "s", "s s s"},
		{"toggle a namespace", "", "space", ""},
		{"mark everything", everything, "D", "u"},
		{"decide anew", "", "+", "-"},
		{"kept bytes", "", "b", "esc"},
		{"summary", "", "x", "esc"},
	} {
		b.Run(c.name, func(b *testing.B) {
			d.Press("esc esc esc U g " + c.before)
			for b.Loop() {
				d.Send(screentest.KeyMsg(c.key))
				b.StopTimer()
				d.Press(c.after)
				b.StartTimer()
			}
			d.Press("enter esc esc")
		})
	}
}

// BenchmarkFrame measures from a key to the frame that answers it, in colour at
// 200x50 with the pane open. What the key leaves to the background is not timed.
func BenchmarkFrame(b *testing.B) {
	defer lipgloss.SetColorProfile(lipgloss.ColorProfile())
	lipgloss.SetColorProfile(termenv.ANSI)
	d := openCluster(b, func(c *cluster, _ *Config) { c.snapshot = largeSnapshot() })
	d.Resize(200, 50)
	crowded := "/ " + digestOf("0 7").Short() + " enter "
	for _, c := range []struct{ name, before, key, after, sees string }{
		{"move among namespaces", "", "j", "k", "Bytes by reason"},
		{"move to the largest namespace", "j", "k", "j", "Bytes by reason"},
		{"move among streams", "enter", "j", "k", "Bytes by reason"},
		{"move among revisions", "/ team enter", "j", "k", "Rules"},
		{"move on 50,000 pods", crowded, "j", "k", "crowd-"},
		{"explain 50,000 pods", crowded, "d", "esc", "crowd-"},
		{"toggle", "enter enter G k", "space", "", "Rules"},
		{"toggle under a filter", "/ team space delete enter", "space", "", "Deleting all"},
		{"type a filter", "/ service-1", "2", "ctrl+u service-1", "Rules"},
		{"reverse everything", "/ team enter", "S", "S", "Rules"},
	} {
		b.Run(c.name, func(b *testing.B) {
			d.Press("esc esc esc U g " + c.before)
			d.Sees(c.sees)
			for b.Loop() {
				d.Paused = true
				d.Send(screentest.KeyMsg(c.key))
				b.StopTimer()
				d.Resume().Press(c.after)
				b.StartTimer()
			}
			d.Press("esc")
		})
	}
}
