package bucket

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/storage"
)

const root = "prefix/" + storage.Root + "/"

// server lists its keys, which are sorted, two a page. onPage may answer in its place.
type server struct {
	keys   []string
	onPage func(w http.ResponseWriter, r *http.Request) (answered bool)
}

func (s server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.onPage != nil && s.onPage(w, r) {
		return
	}
	query := r.URL.Query()
	var names []string
	for _, key := range s.keys {
		rest, matches := strings.CutPrefix(root+key, query.Get("prefix"))
		if folder, _, nested := strings.Cut(rest, "/"); nested && query.Get("delimiter") == "/" {
			rest = folder + "/"
		}
		if name := query.Get("prefix") + rest; matches && name > query.Get("continuation-token") && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	fmt.Fprint(w, "<ListBucketResult>")
	for _, name := range names[:min(2, len(names))] {
		if strings.HasSuffix(name, "/") && name != query.Get("prefix") && query.Get("delimiter") == "/" {
			fmt.Fprintf(w, "<CommonPrefixes><Prefix>%s</Prefix></CommonPrefixes>", name)
		} else {
			fmt.Fprintf(w, "<Contents><Key>%s</Key><Size>1</Size></Contents>", name)
		}
	}
	if len(names) > 2 {
		fmt.Fprintf(w, "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>", names[1])
	}
	fmt.Fprint(w, "</ListBucketResult>")
}

func (s server) open(t *testing.T) *Bucket {
	t.Helper()
	running := httptest.NewTLSServer(s)
	t.Cleanup(running.Close)
	b, err := Open(Options{
		Name: "bucket", Prefix: "prefix", Endpoint: running.URL, Region: "test", AccessKey: "the-key", SecretKey: "the-secret",
		CA: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: running.Certificate().Raw}),
	})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func paths(read func(visit func(storage.File)) error) (found []string, err error) {
	var mu sync.Mutex
	err = read(func(file storage.File) {
		mu.Lock()
		defer mu.Unlock()
		found = append(found, file.Path)
	})
	slices.Sort(found)
	return found, err
}

var deepKeys = []string{"blobs/a/a/1/data", "blobs/a/a/2/data", "blobs/a/a/3/data"}

func TestEveryPageAndLevelIsListed(t *testing.T) {
	files := append(slices.Clone(deepKeys), "blobs/a/b/1/data", "blobs/a/file", "blobs/b/a/1/data", "blobs/file")
	folderMarkers := []string{"blobs/", "blobs/a/", "blobs/a/a/", "blobs/a/a/1/"}
	b := server{keys: slices.Sorted(slices.Values(slices.Concat(files, folderMarkers, []string{"blobs-old/x"})))}.open(t)
	got, err := paths(func(visit func(storage.File)) error { return b.Walk(t.Context(), "blobs", visit) })
	if diff := cmp.Diff(files, got); err != nil || diff != "" {
		t.Errorf("error %v, and %s", err, diff)
	}
}

func TestStatTakesNoLongerName(t *testing.T) {
	b := server{keys: []string{"a/data", "b/data.bak"}}.open(t)
	got, err := paths(func(visit func(storage.File)) error { return b.Stat(t.Context(), []string{"a/data", "b/data"}, visit) })
	if err != nil || !slices.Equal(got, []string{"a/data"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestARefusedPageFailsTheListingAndQuotesNoKey(t *testing.T) {
	b := server{keys: deepKeys, onPage: func(w http.ResponseWriter, r *http.Request) bool {
		if !r.URL.Query().Has("continuation-token") {
			return false
		}
		http.Error(w, "<Error><Code>InvalidAccessKeyId</Code><Message>the-key is unknown</Message></Error>", http.StatusForbidden)
		return true
	}}.open(t)
	message := fmt.Sprint(b.Walk(t.Context(), "blobs", func(storage.File) {}))
	if !strings.Contains(message, "s3:ListBucket") || strings.Contains(message, "the-key") {
		t.Error(message)
	}
}

func TestAListingCancelledBetweenPagesFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := (server{keys: deepKeys}).open(t).Walk(ctx, "blobs", func(storage.File) { cancel() }); err == nil {
		t.Error("it passed for complete")
	}
}

func TestCredentialsInAnAddressAreRefusedUnquoted(t *testing.T) {
	_, inName := FromURL("s3://key:se/cret@bucket/prefix")
	_, inQuery := FromURL("s3://bucket?key=secret")
	_, inEndpoint := Open(Options{Endpoint: "https://key:secret@127.0.0.1", AccessKey: "a", SecretKey: "b"})
	for _, err := range []error{inName, inQuery, inEndpoint} {
		if err == nil || strings.Contains(err.Error(), "cret") {
			t.Errorf("got %v", err)
		}
	}
}
