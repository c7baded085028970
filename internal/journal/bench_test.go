package journal

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/model"
)

// writeLarge writes the journal of a run that deletes 197,000 images of three layers.
func writeLarge(b *testing.B) history.Run {
	const streams, each = 1970, 100
	w, err := Open("", testCluster)
	fixture.Must(b, err)
	stream := func(image int) model.StreamName { return fixture.Stream(fmt.Sprintf("team-%d/service", image/each)) }
	digest := func(image, part int) model.Digest { return fixture.Digest(fmt.Sprint(image, " ", part)) }
	for first := 0; first < streams*each; first += each {
		removal := model.Removal{Stream: stream(first)}
		for image := first; image < first+each; image++ {
			revision := model.Revision{Digest: digest(image, 0), Created: time.Unix(1e9, 0), Source: "image-registry.openshift-image-registry.svc:5000/" + stream(image).String() + "@", Generation: 1}
			removal.Tags = append(removal.Tags, model.TagRemoval{Before: model.Tag{Name: fmt.Sprint("commit-", image), Revisions: []model.Revision{revision}}, Removed: []int{0}})
		}
		w.Append(Record{Step: StepRemove, Removal: &removal})
	}
	for image := range streams * each {
		for part, step := range []Step{StepManifestLink, StepLayerLink, StepLayerLink, StepLayerLink} {
			w.Append(Record{Step: step, Stream: stream(image), Digest: digest(image, part)})
		}
	}
	for image := range streams * each {
		for part := range 4 {
			w.Append(Record{Step: StepBlob, Digest: digest(image, part)})
		}
		w.Append(Record{Step: StepImage, Digest: digest(image, 0)})
	}
	fixture.Must(b, w.Finish())
	run, err := w.Conclude(model.Result{}, nil)
	fixture.Must(b, err)
	fixture.Must(b, w.Close())
	return run
}

func BenchmarkLargeJournal(b *testing.B) {
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	run := writeLarge(b)
	for _, form := range []string{"plain", "compressed"} {
		if form == "compressed" {
			moved, err := CompressLarge(testCluster, "")
			fixture.Must(b, err)
			run.Journal = moved[run.Journal]
		}
		info, err := os.Stat(run.Journal)
		fixture.Must(b, err)
		measure := func(name string, read func()) {
			b.Run(form+"/"+name, func(b *testing.B) {
				for b.Loop() {
					read()
				}
				b.ReportMetric(float64(info.Size())/1e6, "file-MB")
			})
		}
		measure("list", func() { Runs(Paths(""), testCluster) })
		measure("removed-tags", func() { RemovedRevisions(Paths(""), testCluster) })
		measure("search", func() { Detail(run, history.Query{Target: model.Target{Digest: fixture.Digest("absent").String()}}) })
		measure("entries", func() { Detail(run, history.Query{}) })
	}
}
