package kube_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

func editedStream() model.StreamName { return model.StreamName{Namespace: "shop", Name: "api"} }

// writer serves a cluster, and connects as a user with those rights.
func writer(t *testing.T, c *sandbox.Cluster, may func(sandbox.Access) bool) (*kube.Client, *sandbox.Server) {
	t.Helper()
	server := sandbox.Serve(t, c, sandbox.Options{})
	config := kube.Config{Kubeconfig: server.Kubeconfig}
	if may != nil {
		config.Token = server.AddUser("writer", may)
	}
	client, err := kube.Connect(config)
	if err != nil {
		t.Fatal(err)
	}
	return client, server
}

func freshCopy(t *testing.T, client *kube.Client) model.StreamCopy {
	t.Helper()
	stream, err := client.GetStream(t.Context(), editedStream())
	if err != nil {
		t.Fatal(err)
	}
	return stream
}

// streamDocument has fields that no typed client knows, at every level.
func streamDocument(specTags, statusTags string) string {
	return fmt.Sprintf(`{"apiVersion":"image.openshift.io/v1","kind":"ImageStream","future":9007199254740993,
"metadata":{"namespace":"shop","name":"api","uid":"1","resourceVersion":"7","labels":{"team":"shop"}},
"spec":{"lookupPolicy":{"local":true},"future":1,"tags":[%s]},"status":{"future":2,"tags":[%s]}}`, specTags, statusTags)
}

func itemDocument(label, more string) string {
	return fmt.Sprintf(`{"created":"2026-01-01T00:00:00Z","dockerImageReference":"r.example/shop/api@%s","image":%[1]q,"generation":1%s}`, sandbox.Digest(label), more)
}

func tagDocument(name string, items ...string) string {
	return fmt.Sprintf(`{"tag":%q,"items":[%s]}`, name, strings.Join(items, ","))
}

// echoing serves a document as it is, which a typed server would not, and answers a PUT with its body.
func echoing(t *testing.T, document string) *kube.Client {
	client, server := writer(t, sandbox.New(time.Now()), nil)
	server.Intercept(func(w http.ResponseWriter, _ *http.Request, r sandbox.Request) bool {
		if r.Method == http.MethodPut {
			document = string(r.Body)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, document)
		return true
	})
	return client
}

func wantDocument(t *testing.T, got model.StreamCopy, err error, want string) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	decode := func(document string) (tree map[string]any) {
		decoder := json.NewDecoder(strings.NewReader(document))
		decoder.UseNumber()
		if err := decoder.Decode(&tree); err != nil {
			t.Fatal(err)
		}
		return tree
	}
	if diff := cmp.Diff(decode(want), decode(string(got.Document))); diff != "" {
		t.Error(diff)
	}
}

func TestUpdateStatusChangesOnlyWhatItMust(t *testing.T) {
	a, b, c := itemDocument("a", `,"future":3`), itemDocument("b", ""), itemDocument("c", "")
	twin := strings.Replace(b, `"generation":1`, `"generation":2`, 1)
	const failedImport = `{"tag":"failed","items":null,"conditions":[{"type":"ImportSuccess","status":"False","generation":4}]}`
	const reference = `{"created":"2026-01-01T00:00:00Z","dockerImageReference":"vendor.example/x:1","image":"","generation":1}`
	odd := strings.Replace(reference, `"image":""`, `"image":"no digest"`, 1)
	remove := func(i int) func(*model.Stream) {
		return func(s *model.Stream) { s.Tag("v").Revisions = slices.Delete(s.Tag("v").Revisions, i, i+1) }
	}
	restored := model.Revision{Digest: model.DigestOf([]byte("c")), Created: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), Source: "r.example/shop/api@", Generation: 1}
	for name, test := range map[string]struct {
		before, after []string
		edit          func(*model.Stream)
	}{
		"an old revision":   {[]string{tagDocument("z", c), tagDocument("v", a, b, c)}, []string{tagDocument("z", c), tagDocument("v", a, c)}, remove(1)},
		"a last revision":   {[]string{failedImport, tagDocument("v", a)}, []string{failedImport}, remove(0)},
		"the only tag":      {[]string{tagDocument("v", a)}, nil, remove(0)},
		"one of two equals": {[]string{tagDocument("v", b, a, b)}, []string{tagDocument("v", b, a)}, remove(2)},
		"one of two twins":  {[]string{tagDocument("v", b, twin)}, []string{tagDocument("v", twin)}, remove(0)},
		"items with no digest": {[]string{tagDocument("v", reference, odd, a)}, []string{tagDocument("v", reference, odd)}, func(s *model.Stream) {
			remove(len(s.Tag("v").Revisions) - 1)(s)
		}},
		"a name used twice": {[]string{tagDocument("v", a, b), tagDocument("v", c)}, []string{tagDocument("v", a), tagDocument("v", c)}, remove(1)},
		"restoring a revision": {[]string{tagDocument("v", a, b)}, []string{tagDocument("v", a, c, b)}, func(s *model.Stream) {
			s.Tag("v").Revisions = slices.Insert(s.Tag("v").Revisions, 1, restored)
		}},
		"restoring a tag": {[]string{failedImport}, []string{failedImport, tagDocument("v", c)}, func(s *model.Stream) {
			s.Tags = append(s.Tags, model.Tag{Name: "v", Revisions: []model.Revision{restored}}, model.Tag{Name: "empty"})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			client := echoing(t, streamDocument(`{"name":"v"}`, strings.Join(test.before, ",")))
			want := freshCopy(t, client).Stream
			test.edit(&want)
			got, err := client.UpdateStatus(t.Context(), freshCopy(t, client), want.Tags)
			wantDocument(t, got, err, streamDocument(`{"name":"v"}`, strings.Join(test.after, ",")))
		})
	}
}

func TestSpecTagGoesAndComesBack(t *testing.T) {
	const kept, removed = `{"name":"kept","future":4}`, `{"name":"v","from":{"kind":"DockerImage","name":"vendor.example/x:1"},"future":5}`
	status := tagDocument("v", itemDocument("a", ""))
	client := echoing(t, streamDocument(kept+","+removed, status))
	before, want := freshCopy(t, client), freshCopy(t, client)
	want.Tag("v").Spec = nil
	without, err := client.UpdateSpec(t.Context(), before, want.Tags)
	wantDocument(t, without, err, streamDocument(kept, status))
	again, err := client.UpdateSpec(t.Context(), without, before.Tags)
	wantDocument(t, again, err, string(before.Document))

	want.Tag("v").Spec = &model.SpecTag{}
	if _, err := client.UpdateSpec(t.Context(), without, want.Tags); err == nil || !strings.Contains(err.Error(), "no saved copy") {
		t.Errorf("with no document: %v", err)
	}
}

func TestWriteLosesNoPush(t *testing.T) {
	c := sandbox.New(time.Now())
	c.History("shop/api:latest", 2)
	client, server := writer(t, c, nil)
	stale := freshCopy(t, client)
	c.Push("shop/api:latest", sandbox.Image{})
	_, statusErr := client.UpdateStatus(t.Context(), stale, nil)
	_, specErr := client.UpdateSpec(t.Context(), stale, nil)
	if !errors.Is(statusErr, model.ErrConflict) || !errors.Is(specErr, model.ErrConflict) || len(server.Writes()) != 2 {
		t.Errorf("got %v and %v, in %d writes", statusErr, specErr, len(server.Writes()))
	}
	if left := c.Revisions("shop/api:latest"); len(left) != 3 {
		t.Errorf("%d revisions are left", len(left))
	}
}

func TestStreamWithNoVersionIsRefused(t *testing.T) {
	client := echoing(t, strings.Replace(streamDocument("", ""), `"resourceVersion":"7",`, "", 1))
	if _, err := client.GetStream(t.Context(), editedStream()); err == nil {
		t.Error("a write could start from it")
	}
}

func TestForbiddenSpecNamesTheRight(t *testing.T) {
	c := sandbox.New(time.Now())
	c.History("shop/api:latest", 1)
	client, _ := writer(t, c, func(a sandbox.Access) bool { return a.Verb != "update" || a.Subresource == "status" })
	_, err := client.UpdateSpec(t.Context(), freshCopy(t, client), nil)
	if !errors.Is(err, model.ErrForbidden) || !strings.Contains(err.Error(), "update imagestreams") {
		t.Errorf("got %v", err)
	}
	for resource, want := range map[string]bool{"imagestreams": false, "imagestreams/status": true} {
		if got, err := client.Can(t.Context(), "update", resource, ""); got != want || err != nil {
			t.Errorf("Can(update %s) = %v, %v", resource, got, err)
		}
	}
}

func TestDeleteImageByUID(t *testing.T) {
	c := sandbox.New(time.Now())
	name := c.Store("shop/api", sandbox.Image{})
	digest, err := model.ParseDigest(name)
	if err != nil {
		t.Fatal(err)
	}
	uid := string(c.Get("Image", name).GetUID())
	client, server := writer(t, c, nil)
	if client.DeleteImage(t.Context(), model.Digest{}, uid) == nil || client.DeleteImage(t.Context(), digest, "") == nil || len(server.Writes()) > 0 {
		t.Error("a delete with no digest or no UID was sent")
	}
	for _, step := range []struct {
		uid  string
		want error
	}{{"another", model.ErrConflict}, {uid, nil}, {uid, model.ErrNotFound}} {
		if err := client.DeleteImage(t.Context(), digest, step.uid); !errors.Is(err, step.want) {
			t.Errorf("with the UID %s: got %v, want %v", step.uid, err, step.want)
		}
	}
}
