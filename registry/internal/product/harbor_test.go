package product

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// newHarbor has the user "robot", and "reader", who may not delete. The tag "release" is immutable.
func newHarbor(t *testing.T) *server {
	s := newServer(t, "/service/token", "harbor-registry", "")
	s.Can.Untag = model.UntagKeepsDigest
	handle := func(pattern string, serve http.HandlerFunc) {
		s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			switch user, password, _ := r.BasicAuth(); {
			case password != secret || user == "stranger" || user == "reader" && r.Method != http.MethodGet:
				w.WriteHeader(http.StatusForbidden)
			case r.PathValue("name") != "" && r.PathValue("name") != "sub%2Fapp":
				w.WriteHeader(http.StatusBadRequest)
			default:
				serve(w, r)
			}
		})
	}
	const repositories = "/api/v2.0/projects/team/repositories"
	handle("GET "+repositories, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Total-Count", "1")
		reply(w, []map[string]string{{"name": app.String()}})
	})
	handle("GET "+repositories+"/{name}/artifacts", func(w http.ResponseWriter, r *http.Request) {
		var all []map[string]any
		for _, digest := range slices.SortedFunc(maps.Keys(s.Repos[app].Manifests), model.Digest.Compare) {
			var tags []map[string]any
			for name, named := range s.Repos[app].Tags {
				if named == digest && name != "unshown" {
					tags = append(tags, map[string]any{"name": name, "push_time": pushed.Add(time.Hour), "immutable": name == "release" && r.FormValue("with_immutable_status") == "true"})
				}
			}
			all = append(all, map[string]any{"digest": digest, "push_time": pushed, "tags": tags})
		}
		page, _ := pageOf(r, all)
		w.Header().Set("X-Total-Count", strconv.Itoa(len(all)))
		reply(w, page)
	})
	handle("DELETE "+repositories+"/{name}/artifacts/{rest...}", func(w http.ResponseWriter, r *http.Request) {
		reference, tag, _ := strings.Cut(r.PathValue("rest"), "/tags/")
		digest, _ := model.ParseDigest(reference)
		switch ref, repository := (model.ManifestRef{Repository: app, Digest: digest}), s.Repos[app]; {
		case !repository.Manifests[digest] || tag != "" && repository.Tags[tag] != digest:
			w.WriteHeader(http.StatusNotFound)
		case tag == "release" || tag == "" && repository.Tags["release"] == digest:
			w.WriteHeader(http.StatusPreconditionFailed)
		case tag != "":
			_ = s.Untag(r.Context(), ref, tag)
		default:
			_ = s.Delete(r.Context(), ref, nil)
		}
	})
	return s
}

func TestHarborListsTimesUntaggedAndImmutable(t *testing.T) {
	s := newHarbor(t)
	a, b := s.push("a", "pr-1"), s.push("b", "release")
	s.push("c", "unshown")
	untagged := s.push("d")
	adapter := s.dial(t, "robot")
	if names, err := adapter.Repositories(t.Context(), "team/sub"); err != nil || !slices.Equal(names, []model.StreamName{app}) {
		t.Errorf("the repositories are %v, %v", names, err)
	}
	listing, tags := tagsByName(t, adapter)
	want := map[string]repos.Tag{
		"pr-1":    {Name: "pr-1", Digest: a.Digest, Pushed: pushed.Add(time.Hour)},
		"release": {Name: "release", Digest: b.Digest, Pushed: pushed.Add(time.Hour), Immutable: true},
		"unshown": {Name: "unshown"},
	}
	if diff := cmp.Diff(want, tags, byValue); diff != "" {
		t.Error(diff)
	}
	if !slices.Contains(listing.Manifests, model.Revision{Digest: untagged.Digest, Created: pushed}) {
		t.Errorf("the listing is %+v", listing)
	}
	_, err := s.dial(t, "stranger").List(t.Context(), app)
	wantError(t, err, "List Artifact")
}

func TestHarborRefusesAListThatChangedBetweenPages(t *testing.T) {
	s := newHarbor(t)
	for _, label := range []string{"a", "b", "c", "d"} {
		s.push(label, label)
	}
	s.intercept = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.FormValue("page") == "2" {
			delete(s.Repos[app].Manifests, slices.MinFunc(slices.Collect(maps.Keys(s.Repos[app].Manifests)), model.Digest.Compare))
		}
		return false
	}
	_, err := s.dial(t, "robot").List(t.Context(), app)
	wantError(t, err, "do not add up")
}

func TestHarborDeletes(t *testing.T) {
	s, ctx := newHarbor(t), t.Context()
	shared, old := s.push("shared", "release", "pr-1"), s.push("old", "pr-2")
	s.push("new", "moved")
	wantError(t, s.dial(t, "reader").CheckDelete(ctx, app), "lacks the right")
	adapter := s.dial(t, "robot")
	check(t, adapter.CheckDelete(ctx, app))
	check(t, adapter.Untag(ctx, shared, "pr-1"))
	check(t, adapter.Untag(ctx, shared, "moved"))
	check(t, adapter.Delete(ctx, old, []string{"pr-2"}))
	wantError(t, adapter.Delete(ctx, shared, []string{"release"}), "immutability rule")
	s.wantTags(t, "moved release")
}
