package inuse

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// contents holds the text of files by path. In them, API stands for the repository of shop/api.
type contents map[string]string

const (
	apiRepository = "registry.example/shop/api"
	everyTag      = "1.3 1.4 1.5 latest"
)

// registry has the stream shop/api, with one revision for each of everyTag.
func registry(t *testing.T) *model.Snapshot {
	t.Helper()
	snapshot := &model.Snapshot{Taken: time.Now()}
	stream := model.Stream{Name: model.StreamName{Namespace: "shop", Name: "api"}}
	for i, tag := range strings.Fields(everyTag) {
		digest, err := model.ParseDigest(fmt.Sprintf("sha256:%064d", i+1))
		if err != nil {
			t.Fatal(err)
		}
		stream.Tags = append(stream.Tags, model.Tag{Name: tag, Revisions: []model.Revision{{Digest: digest}}})
		snapshot.Images = append(snapshot.Images, model.Image{Digest: digest})
	}
	snapshot.Streams = []model.Stream{stream}
	return snapshot
}

// read saves the files in a new working folder, and reads the paths.
func read(t *testing.T, content contents, paths ...string) (*Users, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range content {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(strings.ReplaceAll(text, "API", apiRepository)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return NewReader(nil).Read(paths)
}

func mustRead(t *testing.T, content contents, paths ...string) *Users {
	t.Helper()
	users, err := read(t, content, paths...)
	if err != nil {
		t.Fatal(err)
	}
	return users
}

// heldTags returns the tags that are in use or mentioned.
func heldTags(t *testing.T, users *Users) string {
	t.Helper()
	snapshot := registry(t)
	snapshot.References = users.References
	review := prune.New(snapshot, model.Policy{})
	var tags []string
	for e := range prune.Entry(review.Len()) {
		if row := review.Row(e); row.Verdict == model.VerdictInUse || row.Verdict == model.VerdictMentioned {
			tags = append(tags, row.Tag)
		}
	}
	slices.Sort(tags)
	return strings.Join(tags, " ")
}

func deployment(image string) string {
	return "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: api}\nspec: {template: {spec: {containers: [{image: '" + image + "'}]}}}\n"
}
