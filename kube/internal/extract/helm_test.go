package extract

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

const releaseManifest = `---
# Source: chart/templates/api.yaml
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec: {template: ` + oneContainer + `}
---
apiVersion: v1
kind: Secret
stringData: {login: "admin:hunter2"}
`

func encoded(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func gzipped(t *testing.T, data []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if _, err := w.Write(data); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func release(t *testing.T, status string) []byte {
	t.Helper()
	data, err := json.Marshal(HelmRelease{
		Manifest: releaseManifest, Info: struct{ Status string }{status},
		Hooks: []struct{ Manifest string }{{"not: [yaml r.io/a/hook:1"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func releaseSecret(release []byte) string {
	return object("v1 Secret", "type: helm.sh/release.v1\ndata: {release: "+encoded([]byte(encoded(release)))+"}")
}

func TestHelmReleases(t *testing.T) {
	for name, c := range map[string]struct {
		object string
		phase  model.Phase
	}{
		"deployed":   {releaseSecret(gzipped(t, release(t, "deployed"))), model.Active},
		"superseded": {releaseSecret(gzipped(t, release(t, "superseded"))), model.Dormant},
		"not packed": {releaseSecret(release(t, "deployed")), model.Active},
		"config map": {object("v1 ConfigMap", "metadata: {labels: {owner: helm}}\ndata: {release: "+encoded(gzipped(t, release(t, "failed")))+"}"), model.Dormant},
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, Origin{}, c.object).References
			want := []string{"data.release = r.io/a/hook:1 found", "data.release > Deployment/api > spec.template.spec.containers[0].image = r.io/a/b:1"}
			if diff := cmp.Diff(want, describeAll(got)); diff != "" {
				t.Fatal(diff)
			}
			if got[0].User.Phase != c.phase {
				t.Errorf("phase = %d, want %d", got[0].User.Phase, c.phase)
			}
		})
	}
}

func TestAnUnreadableReleaseIsAnError(t *testing.T) {
	for want, release := range map[string][]byte{
		"limit of 64 MiB":   gzipped(t, make([]byte, maxReleaseBytes+1)),
		"unexpected EOF":    gzipped(t, release(t, "deployed"))[:40],
		"invalid character": []byte("no release"),
	} {
		err := new(Users).Read(Lookup("", "Secret"), decode(t, releaseSecret(release), nil), Origin{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
	}
}
