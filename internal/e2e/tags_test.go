//go:build e2e

package e2e

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/prune-review/prune-review/model"
)

// htpasswd lets in the user "ci" with the password "secret".
const htpasswd = "ci:$2b$04$cDqAxG/9b7idXG2l0bm6oO2JG4lGhOBpFCAFZirnDd.TAUBl0QTxe\n"

// distribution is a real docker-registry on loopback, with TLS and a login.
type distribution struct {
	host, ca string
	options  []remote.Option
}

func startDistribution(t *testing.T) distribution {
	// httptest has a certificate for 127.0.0.1 to lend.
	lender := httptest.NewTLSServer(http.NotFoundHandler())
	t.Cleanup(lender.Close)
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	check(t, err)
	d := distribution{
		host:    freeAddress(t),
		ca:      tempFile(t, "ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))),
		options: []remote.Option{remote.WithTransport(lender.Client().Transport), remote.WithAuth(&authn.Basic{Username: "ci", Password: "secret"})},
	}
	config := fmt.Sprintf(`version: 0.1
storage: {filesystem: {rootdirectory: %q}, delete: {enabled: true}}
http: {addr: %q, tls: {certificate: %q, key: %q}}
auth: {htpasswd: {realm: e2e, path: %q}}
`, t.TempDir(), d.host, d.ca, tempFile(t, "key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))), tempFile(t, "htpasswd", htpasswd))
	background(t, command(t, "", "docker-registry", "serve", tempFile(t, "config.yml", config)))
	eventually(t, "docker-registry", func() error {
		_, err := remote.Catalog(t.Context(), d.ref(t, "any").Context().Registry, d.options...)
		return err
	})
	return d
}

func (d distribution) ref(t *testing.T, path string) name.Reference {
	ref, err := name.ParseReference(d.host + "/" + path)
	check(t, err)
	return ref
}

// tags runs the command with a Docker login, unless the password is empty.
func (d distribution) tags(t *testing.T, password string, args ...string) outcome {
	cmd := command(t, "", "prune-review", append([]string{"tags", "-o", "json", "--certificate-authority", d.ca}, args...)...)
	if password != "" {
		config := tempFile(t, "config.json", fmt.Sprintf(`{"auths": {%q: {"username": "ci", "password": %q}}}`, d.host, password))
		cmd.Env = append(cmd.Env, "DOCKER_CONFIG="+filepath.Dir(config))
	}
	return finish(t, cmd)
}

func tagsReport(t *testing.T, o outcome) (report model.Report) {
	t.Helper()
	check(t, json.Unmarshal([]byte(o.stdout), &report))
	return report
}

func linuxImage(t *testing.T, architecture string, labels map[string]string) (v1.Image, string) {
	image, err := random.Image(64, 1)
	check(t, err)
	config, err := image.ConfigFile()
	check(t, err)
	config.OS, config.Architecture, config.Config.Labels = "linux", architecture, labels
	image, err = mutate.ConfigFile(image, config)
	check(t, err)
	digest, err := image.Digest()
	check(t, err)
	return image, digest.String()
}

func TestTagsAgainstDockerRegistry(t *testing.T) {
	d := startDistribution(t)
	amd64, digest := linuxImage(t, "amd64", nil)
	arm64, _ := linuxImage(t, "arm64", nil)
	s390x, lost := linuxImage(t, "s390x", nil)
	var index v1.ImageIndex = empty.Index
	for architecture, image := range map[string]v1.Image{"amd64": amd64, "arm64": arm64, "s390x": s390x} {
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}}})
	}
	check(t, remote.Write(d.ref(t, "shop/api:v1"), amd64, d.options...))
	check(t, remote.WriteIndex(d.ref(t, "shop/api:multi"), index, d.options...))
	check(t, remote.Delete(d.ref(t, "shop/api@"+lost), d.options...))

	const ok, missing, unverified = model.TagOK, model.TagMissing, model.TagUnverified
	type verdicts map[string]model.FindingVerdict
	tests := []struct {
		name, password, platform string
		want                     verdicts
		status                   int
	}{
		{"all there", "secret", "", verdicts{"api:v1": ok, "api:multi": ok, "api@" + digest: ok}, 0},
		{"not there", "secret", "", verdicts{"api:v2": missing, "gone:v1": missing, "api:v1@" + lost: missing}, 2},
		{"one platform", "secret", "linux/arm64", verdicts{"api:multi": ok, "api:v1": missing}, 2},
		{"a platform that was never built", "secret", "linux/ppc64le", verdicts{"api:multi": missing}, 2},
		{"a child that was deleted", "secret", "linux/s390x", verdicts{"api:multi": missing}, 2},
		{"no login", "", "", verdicts{"api:v1": unverified, "api:v2": unverified}, 1},
		{"a wrong password", "mistyped", "", verdicts{"api:v1": unverified}, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			pod := "apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n"
			for image := range test.want {
				pod += "  - {name: c, image: '" + d.host + "/shop/" + image + "'}\n"
			}
			got := verdicts{}
			for _, f := range tagsReport(t, d.tags(t, test.password, "-f", tempFile(t, "pod.yaml", pod), "--platform="+test.platform).want(t, test.status)).Findings {
				got[strings.TrimPrefix(f.Subject, d.host+"/shop/")] = f.Verdict
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTagsRecordedInDockerRegistry(t *testing.T) {
	d, site := startDistribution(t), t.TempDir()
	git := func(args ...string) string {
		args = append([]string{"-C", site, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)
		return strings.TrimSpace(finish(t, command(t, "", "git", args...)).want(t, 0).stdout)
	}
	commit := func(tag string) string {
		writeTree(t, site, map[string]string{"roles/api/defaults/main.yml": "api_image_full: " + d.host + "/shop/api:" + tag})
		git("add", ".")
		git("commit", "-m", tag)
		return git("rev-parse", "HEAD")
	}
	git("init")
	image, _ := linuxImage(t, "amd64", map[string]string{"commit": commit("v1")})
	commit("v2")
	check(t, remote.Write(d.ref(t, "shop/api:v1"), image, d.options...))

	for installer, want := range map[string]struct {
		mode   model.SourceMode
		status int
	}{"api:v1": {model.Recorded, 0}, "installer:unbuilt": {model.Predicted, 2}} {
		sources := fmt.Sprintf("apiVersion: prune-review/v1\nkind: TagSources\nroles: {git: %q, path: roles, recorded: {image: %q, label: commit}}", site, d.host+"/shop/"+installer)
		if got := tagsReport(t, d.tags(t, "secret", "--sources", tempFile(t, "sources.yml", sources)).want(t, want.status)).Mode; got != want.mode {
			t.Errorf("with %s the mode is %s, want %s", installer, got, want.mode)
		}
	}
}
