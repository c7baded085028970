package product

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

const oauth = "$oauthtoken"

// newQuay has every tag expire in the future. The tag "release" is immutable. latest lists what that tag named before.
func newQuay(t *testing.T, latest *[]model.Digest) *server {
	s := newServer(t, "/v2/auth", "quay.example", "true")
	s.Can.Untag = model.UntagEndsLast
	s.HandleFunc("/api/v1/repository/team/sub/app/tag/{tag...}", func(w http.ResponseWriter, r *http.Request) {
		tag, tags := r.PathValue("tag"), s.Repos[app].Tags
		switch {
		case r.Header.Get("Authorization") != "Bearer "+secret:
			t.Errorf("Quay's own API got the login %q", r.Header.Get("Authorization"))
		case r.Method == http.MethodGet:
			var all []map[string]any
			for _, name := range slices.Sorted(maps.Keys(tags)) {
				all = append(all, map[string]any{"name": name, "manifest_digest": tags[name], "start_ts": pushed.Unix(), "end_ts": time.Now().Unix() + 3600, "immutable": name == "release"})
			}
			for i := 0; r.FormValue("onlyActiveTags") != "true" && i < len(*latest); i++ {
				all = append(all, map[string]any{"name": "latest", "manifest_digest": (*latest)[i], "start_ts": pushed.Unix() - 60, "end_ts": pushed.Unix()})
			}
			page, more := pageOf(r, all)
			reply(w, map[string]any{"tags": page, "has_additional": more})
		case tags[tag].IsZero():
			w.WriteHeader(http.StatusNotFound)
		default:
			_ = s.Untag(r.Context(), model.ManifestRef{Repository: app}, tag)
			w.WriteHeader(http.StatusNoContent)
		}
	})
	return s
}

func TestQuayListsHistoryThatItStillServes(t *testing.T) {
	var latest []model.Digest
	s := newQuay(t, &latest)
	a, b := s.push("a", "release"), s.push("b", "latest", "pr-1")
	latest = []model.Digest{s.Image("in the time machine", pushed), a.Digest}
	_, tags := tagsByName(t, s.dial(t, oauth))
	want := map[string]repos.Tag{
		"latest":  {Name: "latest", Digest: b.Digest, Pushed: pushed, Earlier: []model.Revision{{Digest: a.Digest, Created: pushed.Add(-time.Minute)}}},
		"pr-1":    {Name: "pr-1", Digest: b.Digest, Pushed: pushed},
		"release": {Name: "release", Digest: a.Digest, Pushed: pushed, Immutable: true},
	}
	if diff := cmp.Diff(want, tags, byValue); diff != "" {
		t.Error(diff)
	}
	if _, tags = tagsByName(t, s.dial(t, "team+robot")); len(tags) != 3 || !tags["latest"].Pushed.IsZero() {
		t.Errorf("a pull secret lists %v", tags)
	}
}

func TestQuayRefusesPagesThatLoop(t *testing.T) {
	s := newQuay(t, new([]model.Digest))
	s.push("a", "1", "2", "3")
	s.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		r.URL.RawQuery = "page=1"
		return false
	}
	_, err := s.dial(t, oauth).List(t.Context(), app)
	wantError(t, err, "loop")
}

func TestQuaySparesATagThatWasNotListed(t *testing.T) {
	for _, user := range []string{oauth, "team+robot"} {
		s := newQuay(t, new([]model.Digest))
		old, adapter := s.push("old", "pr-1", "pr-2", "just-added"), s.dial(t, user)
		check(t, adapter.CheckDelete(t.Context(), app))
		check(t, adapter.Delete(t.Context(), old, []string{"pr-1", "pr-2"}))
		s.wantTags(t, "just-added")
	}
}

func TestOldQuayDeletesByDigestWithAPullSecret(t *testing.T) {
	s := newQuay(t, new([]model.Digest))
	s.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		byTag := r.Method == http.MethodDelete && !strings.Contains(r.URL.Path, "sha256:")
		if byTag {
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
		return byTag
	}
	old, kept, adapter := s.push("old", "pr-1", "pr-2"), s.push("kept", "pr-3", "prod"), s.dial(t, "team+robot")
	check(t, adapter.CheckDelete(t.Context(), app))
	check(t, adapter.Delete(t.Context(), old, []string{"pr-1", "pr-2"}))
	wantError(t, adapter.Untag(t.Context(), kept, "pr-3"), "405")
	s.wantTags(t, "pr-3 prod")
}
