package pushes

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
)

func digestOf(name string) model.Digest { return model.DigestOf([]byte(name)) }

// registry serves latest at a manifest, and lists a tag that names nothing.
type registry struct {
	repos.Adapter
	latest string
}

func (registry) List(context.Context, model.StreamName) (repos.Listing, error) {
	return repos.Listing{Tags: []repos.Tag{{Name: "dangling"}, {Name: "latest"}}}, nil
}

func (r registry) Resolve(_ context.Context, _ model.StreamName, tag string) (model.Digest, error) {
	if tag != "latest" {
		return model.Digest{}, model.ErrNotFound
	}
	return digestOf(r.latest), nil
}

func link(folder, manifest string, second int64) storage.File {
	return storage.File{Path: "repositories/team/" + folder + "/sha256/" + digestOf(manifest).String()[7:] + "/link", Modified: time.Unix(second, 0)}
}

func list(t *testing.T, latest string, failure error) (repos.Listing, error) {
	const history, all = "app/_manifests/tags/latest/index", "app/_manifests/revisions"
	files := storage.Files(func() ([]storage.File, error) {
		return []storage.File{
			link(history, "deleted", 1), link(history, "A", 2), link(history, "B", 3), link(history, "C", 4),
			link(all, "A", 5), link(all, "B", 3), link(all, "C", 4), link(all, "untagged", 0),
			link("app/nested/_manifests/revisions", "another repository's", 6), link("app/_layers", "a layer", 7),
		}, failure
	})
	return Add(registry{latest: latest}, files).List(t.Context(), model.StreamName{Namespace: "team", Name: "app"})
}

func TestTheStorageCompletesAListing(t *testing.T) {
	at := func(name string, second int64) model.Revision {
		return model.Revision{Digest: digestOf(name), Created: time.Unix(second, 0)}
	}
	want := repos.Listing{
		Tags:      []repos.Tag{{Name: "latest", Digest: digestOf("C"), Pushed: time.Unix(4, 0), Earlier: []model.Revision{at("B", 3), at("A", 2)}}},
		Manifests: []model.Revision{at("A", 5), at("C", 4), at("B", 3), {Digest: digestOf("untagged")}},
	}
	got, err := list(t, "C", nil)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("error %v, and %s", err, diff)
	}
}

func TestAStorageThatDisagreesFailsTheListing(t *testing.T) {
	for _, tc := range []struct {
		latest  string
		failure error
		want    string
	}{
		{"D", nil, "another registry's, or an old copy"},
		{"B", nil, "has moved while it was read"},
		{"C", errors.New("cut short"), "cannot list the storage"},
	} {
		if _, err := list(t, tc.latest, tc.failure); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("got %v, want %q", err, tc.want)
		}
	}
}
