package cli

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// imageReads runs a command, and counts its requests for Image bodies.
func (tr *trial) imageReads(line string) (lists, gets int) {
	tr.t.Helper()
	before := len(tr.server.Requests())
	tr.run(0, line)
	for _, r := range tr.server.Requests()[before:] {
		switch {
		case r.Lists("images") && !r.MetadataOnly():
			lists++
		case r.Access.Verb == "get" && r.Access.Resource == "images" && r.Access.Group == "image.openshift.io":
			gets++
		}
	}
	return lists, gets
}

func TestASecondReviewReadsOnlyNewImages(t *testing.T) {
	c := sandbox.New(time.Now())
	c.History(shopAPI+":latest", 5)
	tr := serveTrial(t, c).run(0, "images")
	c.History("blog/web:latest", 1)
	if lists, gets := tr.imageReads("images"); lists != 0 || gets != 1 {
		t.Errorf("%d lists and %d gets, want 0 and 1", lists, gets)
	}
	cached := tr.out
	if lists, _ := tr.imageReads("images --no-cache"); lists != 1 || tr.out != cached {
		t.Errorf("--no-cache made %d lists, and printed\n%s\nwhere the cache gave\n%s", lists, tr.out, cached)
	}
	c.History("blog/many:latest", 501)
	if lists, gets := tr.imageReads("images"); lists == 0 || gets != 0 {
		t.Errorf("for many new Images, %d lists and %d gets", lists, gets)
	}
}

func TestWhatLeavesNoCache(t *testing.T) {
	tr := serveTrial(t, sandbox.New(time.Now()))
	base, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"images --no-cache", "demo --images 20", "images"} {
		tr.run(0, line)
		if files, _ := filepath.Glob(filepath.Join(base, "prune-review", "images", "*")); len(files) > 0 != (line == "images") {
			t.Errorf("after %q the cache holds %v", line, files)
		}
	}
}
