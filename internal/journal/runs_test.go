package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

func removalOf(stream string, labels ...string) *model.Removal {
	removal := &model.Removal{Stream: fixture.Stream(stream)}
	for _, label := range labels {
		tag := model.Tag{Name: label, Revisions: []model.Revision{{Digest: fixture.Digest(label)}}}
		removal.Tags = append(removal.Tags, model.TagRemoval{Before: tag, Removed: []int{0}})
	}
	return removal
}

// writeRun writes a run that concludes, and with finished also ends.
func writeRun(t *testing.T, path string, finished bool, records ...Record) history.Run {
	t.Helper()
	w, err := Open(path, testCluster)
	fixture.Must(t, err)
	for _, r := range records {
		w.Append(r)
	}
	if finished {
		fixture.Must(t, w.Finish())
	}
	run, err := w.Conclude(model.Result{Counts: model.Counts{Bytes: 7}}, nil)
	fixture.Must(t, errors.Join(err, w.Close()))
	return run
}

func namesIn(run history.Run, query history.Query) []string {
	return seq.MapSlice(Detail(run, query).Entries, func(e history.Entry) string { return string(run.Fate(e)) + " " + e.Name() })
}

func TestARunWithNoSummaryIsAddedUp(t *testing.T) {
	listing := Runs([]string{sampleJournal}, testCluster)
	if len(listing.Runs) != 1 || len(listing.Warnings) > 0 {
		t.Fatalf("listed %+v", listing)
	}
	run := listing.Runs[0]
	fixture.Same(t, history.Counts{Streams: 1, Revisions: 2, LayerLinks: 1, ManifestLinks: 1, Blobs: 1, Images: 1}, run.Done)
	if !strings.HasPrefix(run.ID, "20261225-081200-") || run.User != "pruner" || !run.Estimated || run.Success || run.Seconds != 4 || run.Spared != 1 {
		t.Errorf("listed %+v", run)
	}
	fixture.Same(t, []string{"untagged shop/api:v1", "untagged shop/api:v1"}, namesIn(run, history.Query{}))
}

func TestAJournalWithReasonsOfVersion1Opens(t *testing.T) {
	const path = "../../testdata/v1/journal-with-reasons.jsonl"
	_, err := Read(path)
	fixture.Must(t, err)
	run := Runs([]string{path}, testCluster).Runs[0]
	if !run.Success || run.Estimated || run.Done.Bytes != 1024 {
		t.Errorf("listed %+v", run)
	}
	rules := seq.MapSlice(Detail(run, history.Query{}).Entries, func(e history.Entry) model.Rule { return e.Rule })
	fixture.Same(t, []model.Rule{model.RuleMarkedByUser, model.RuleOldRevision}, rules)
}

func TestOnlyWhatWentIsListed(t *testing.T) {
	remove := Record{Step: StepRemove, Removal: removalOf("shop/api", "a", "b")}
	putBack := Record{Step: StepPutBack, Removal: removalOf("shop/api", "a")}
	failed := Record{Step: StepFailed, Subject: "stream shop/api"}
	image := func(label string) Record { return Record{Step: StepImage, Digest: fixture.Digest(label)} }
	both := []string{"untagged shop/api:a", "untagged shop/api:b"}
	for name, c := range map[string]struct {
		records []Record
		want    []string
	}{
		"an edit that was sent twice": {[]Record{remove, remove}, both},
		"an edit that failed":         {[]Record{remove, remove, failed}, []string{}},
		"put back":                    {[]Record{remove, putBack}, both[1:]},
		"not put back":                {[]Record{remove, putBack, failed}, both},
		"images":                      {[]Record{remove, image("a"), image("c")}, []string{"deleted shop/api:a", both[1], "deleted untagged image"}},
		"a spared image":              {[]Record{remove, image("a"), {Step: StepSpared, Subject: "image " + fixture.Digest("a").Short()}}, both},
	} {
		t.Run(name, func(t *testing.T) {
			got := namesIn(writeRun(t, fileWith(t, ""), true, c.records...), history.Query{})
			fixture.Same(t, fmt.Sprint(c.want), fmt.Sprint(got))
		})
	}
}

func TestEachRunOfAFileIsListedApart(t *testing.T) {
	path := fileWith(t, "")
	first := writeRun(t, path, true, Record{Step: StepRemove, Removal: removalOf("shop/api", "a")})
	second := writeRun(t, path, false, Record{Step: StepRemove, Removal: removalOf("shop/api", "b")})
	fixture.Same(t, history.Listing{Runs: []history.Run{first, second}}, Runs([]string{path, path}, testCluster))
	fixture.Same(t, []string{"untagged shop/api:b"}, namesIn(second, history.Query{}))
	fixture.Same(t, 2, len(RemovedRevisions([]string{path}, testCluster)))
	logs, err := Unfinished([]string{path}, testCluster)
	if err != nil || len(logs) != 1 || len(logs[0].UnfinishedRemovals()) != 1 {
		t.Errorf("a summary finished the run: %v, %v", logs, err)
	}
}

func TestADamagedLineIsNamedAndATornOneIsNot(t *testing.T) {
	damaged := fileWith(t, strings.Replace(sample(t), `"removed":[0,1]`, `"removed":[0,9]`, 1))
	torn := fileWith(t, sample(t)+`{"step":"blob","dig`)
	listing := Runs([]string{damaged, torn}, testCluster)
	if len(listing.Runs) != 2 || len(listing.Warnings) != 1 || !strings.HasPrefix(listing.Warnings[0], damaged+":2") {
		t.Errorf("listed %+v", listing)
	}
}

func TestACompressedJournalReadsTheSame(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	records := []Record{{Step: StepRemove, Removal: removalOf("shop/api", "a")}, {Step: StepFailed, Cause: strings.Repeat("x", largeJournal)}}
	unfinished, named, run := writeRun(t, "", false, records...), writeRun(t, "", true, records...), writeRun(t, "", true, records...)
	writeRun(t, "", true)
	moved, err := CompressLarge(testCluster, named.Journal)
	fixture.Must(t, err)
	fixture.Same(t, map[string]string{run.Journal: run.Journal + ".gz"}, moved)
	run.Journal += ".gz"
	fixture.Same(t, []history.Run{run}, Runs([]string{run.Journal}, testCluster).Runs)
	fixture.Same(t, namesIn(unfinished, history.Query{}), namesIn(run, history.Query{}))
	logs, err := All(Paths(""), testCluster)
	fixture.Must(t, err)
	fixture.Same(t, 4, len(logs))
	_, err = Open(run.Journal, testCluster)
	fixture.Fails(t, err, "is compressed")
}

// oneImageLeft is a registry in which only the image "kept" can be restored.
type oneImageLeft struct{}

func (oneImageLeft) Needs(model.Digest) []model.Digest {
	return []model.Digest{fixture.Digest("layer")}
}

func (oneImageLeft) Restorable(removal model.Removal) []model.Digest {
	if removal.Tags[0].Before.Name != "kept" {
		return nil
	}
	return []model.Digest{fixture.Digest("kept")}
}

func TestExpireKeepsWhatARestoreNeeds(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	other, err := Open("", model.Cluster{Server: "https://other.test"})
	fixture.Must(t, errors.Join(err, other.Finish(), other.Close()))
	stay := map[string]bool{
		other.Path():                   true,
		writeRun(t, "", false).Journal: true,
		writeRun(t, "", true, Record{Step: StepRemove, Removal: removalOf("shop/api", "kept")}).Journal: true,
		writeRun(t, "", true, Record{Step: StepBlob, Digest: fixture.Digest("layer")}).Journal:          true,
		writeRun(t, "", true, Record{Step: StepLayerLink, Digest: fixture.Digest("layer")}).Journal:     true,
		writeRun(t, "", true, Record{Step: StepRemove, Removal: removalOf("shop/api", "gone")}).Journal: false,
	}
	fixture.Must(t, Expire(testCluster, time.Now().Add(time.Hour), oneImageLeft{}))
	for path, want := range stay {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s stays: %t, want %t", filepath.Base(path), err == nil, want)
		}
	}
}
