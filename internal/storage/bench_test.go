package storage

import (
	"context"
	"flag"
	"io"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

var benchFiles = flag.Int("files", 20_000, "how many files BenchmarkFolderAgainstFind writes")

// generated is a storage of that many orphans, each with a link, which takes no memory of its own.
type generated struct {
	Files
	blobs int
}

func (g generated) Walk(_ context.Context, folder string, visit func(File)) error {
	modified := time.Now().Add(-9 * day)
	for i := range g.blobs {
		digest := digestOf(strconv.Itoa(i))
		file := File{Path: BlobPath(digest), Size: int64(i % 1000), Modified: modified}
		if folder == repositoriesFolder {
			file.Path = "repositories/shop/api/_layers/sha256/" + digest.String()[7:] + "/link"
		}
		visit(file)
	}
	return nil
}

// BenchmarkTwoMillionBlobs reports all the memory that the process has taken
// from the system. Every blob is an orphan, which costs the most.
func BenchmarkTwoMillionBlobs(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(35)) // as the program sets it
	review := newRegistry().review()
	for b.Loop() {
		listing, err := List(b.Context(), generated{blobs: 2_000_000}, noProgress)
		if err != nil {
			b.Fatal(err)
		}
		comparison := Compare(listing, review, day)
		comparison.Split(review)
		if report := comparison.Report(MostReported); report.Summary[VerdictOrphan] != 2_000_000 {
			b.Fatal(report.Summary)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/(1<<20), "peak-MiB")
}

// BenchmarkFolderAgainstFind takes turns with a find that prints the same sizes and times.
func BenchmarkFolderAgainstFind(b *testing.B) {
	root := b.TempDir()
	for _, folder := range []string{blobsFolder, repositoriesFolder} {
		_ = generated{blobs: *benchFiles / 2}.Walk(b.Context(), folder, func(file File) {
			writeFiles(b, root, []File{{Path: file.Path, Modified: file.Modified}})
		})
	}
	var ours, theirs time.Duration
	for b.Loop() {
		started := time.Now()
		if _, err := List(b.Context(), Folder(root), func(model.KindStatus) {}); err != nil {
			b.Fatal(err)
		}
		ours += time.Since(started)
		find := exec.Command("find", root, "-type", "f", "-printf", `%s %Ts %p\n`)
		find.Stdout, started = io.Discard, time.Now()
		if err := find.Run(); err != nil {
			b.Fatal(err)
		}
		theirs += time.Since(started)
	}
	b.ReportMetric(float64(ours)/float64(theirs), "times-find")
	b.ReportMetric(ours.Seconds()/float64(b.N), "s/listing")
}
