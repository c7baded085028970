package locate

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
)

// cluster holds objects by their names.
type cluster map[string]string

func (c cluster) Call(_ context.Context, _, address string, _ []byte) ([]byte, error) {
	if object, ok := c[path.Base(address)]; ok {
		return []byte(object), nil
	}
	return nil, model.ErrForbidden
}

func (cluster) ExecInRegistry(context.Context, []string, io.Writer) error { return nil }

func storing(settings, credentials string) cluster {
	c := cluster{"cluster": `{"spec":{"storage":` + settings + `}}`}
	if credentials != "" {
		c[secretName] = `{"data":{"credentials":"` + base64.StdEncoding.EncodeToString([]byte(credentials)) + `"}}`
	}
	return c
}

func TestWhatANameMeans(t *testing.T) {
	const s3 = `{"s3":{"bucket":"images","regionEndpoint":"http://127.0.0.1:1"}}`
	for name, tc := range map[string]struct {
		name    string
		cluster Cluster
		want    string
	}{
		"a folder":           {"./pod", nil, "./pod"},
		"a pod":              {Pod, cluster{}, "in the registry's pod"},
		"no cluster":         {Auto, nil, "name a folder"},
		"another scheme":     {"gs://bucket", nil, "rclone mount"},
		"a claim":            {Auto, storing(`{"pvc":{"claim":"c"}}`, ""), "in the registry's pod"},
		"an emptyDir":        {Auto, storing(`{"emptyDir":{}}`, ""), "in the registry's pod"},
		"Azure":              {Auto, storing(`{"azure":{}}`, ""), "rclone mount"},
		"no storage":         {Auto, storing(`{}`, ""), "names neither"},
		"a forbidden Config": {Auto, cluster{}, "cannot read configs."},
		"a forbidden Secret": {Auto, storing(s3, ""), "it is s3://images, but secret/" + secretName + " cannot be read"},
		"STS":                {Auto, storing(s3, "[default]\nrole_arn = x\n"), "uses STS"},
		"a garbled Secret":   {Auto, storing(s3, "the-secret"), "holds no access key"},
	} {
		source, err := Source(t.Context(), tc.name, tc.cluster)
		if got := fmt.Sprint(source, err); !strings.Contains(got, tc.want) || strings.Contains(got, "the-secret") {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestTheOperatorsBucketIsReadWithItsKey(t *testing.T) {
	requests := make(chan string, 1)
	s3 := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests <- r.URL.Path + " " + r.Header.Get("Authorization")
		fmt.Fprint(w, "<ListBucketResult/>")
	}))
	defer s3.Close()
	source, err := Source(t.Context(), Auto, storing(
		`{"s3":{"bucket":"images","region":"north","regionEndpoint":"`+s3.URL+`"}}`,
		"[default]\naws_access_key_id = the-key\naws_secret_access_key = the-secret\n"))
	if err == nil {
		err = source.Walk(t.Context(), "blobs", func(storage.File) {})
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := <-requests; !strings.HasPrefix(got, "/images/ AWS4-HMAC-SHA256 Credential=the-key/") || !strings.Contains(got, "/north/s3/") {
		t.Error(got)
	}
}
