//go:build e2e

package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/cert"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// cluster is a real etcd and kube-apiserver with RBAC. It has no node, and no controller until
// startControllers.
type cluster struct {
	admin   string // the path of the administrator's kubeconfig
	config  *rest.Config
	client  dynamic.Interface
	plain   *rest.RESTClient
	sandbox *sandbox.Server // set by serve
}

// startCluster runs a cluster until the test ends.
func startCluster(t *testing.T) *cluster {
	t.Helper()
	address, token, key := freeAddress(t), rand.Text(), serviceAccountKey(t)
	certificate, servingKey, err := cert.GenerateSelfSignedCertKey("127.0.0.1", nil, nil)
	check(t, err)
	background(t, command(t, "", "kube-apiserver",
		"--etcd-servers", startEtcd(t),
		"--bind-address", "127.0.0.1", "--advertise-address", "127.0.0.1", "--secure-port", portOf(address),
		"--tls-cert-file", tempFile(t, "tls.crt", string(certificate)), "--tls-private-key-file", tempFile(t, "tls.key", string(servingKey)),
		"--endpoint-reconciler-type", "none", "--service-cluster-ip-range", "10.96.0.0/24",
		"--token-auth-file", tempFile(t, "tokens.csv", token+",admin,1,system:masters\n"), "--authorization-mode", "RBAC",
		"--service-account-issuer", "https://"+address, "--service-account-key-file", key, "--service-account-signing-key-file", key,
		"--disable-admission-plugins", "ServiceAccount", "--feature-gates", "ImageVolume=true"))

	c := &cluster{config: &rest.Config{
		Host: "https://" + address, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: certificate},
		QPS: -1, WarningHandler: rest.NoWarnings{},
	}}
	c.admin = c.kubeconfig(t, token)
	c.client, err = dynamic.NewForConfig(c.config)
	check(t, err)
	c.plain, err = rest.UnversionedRESTClientFor(dynamic.ConfigFor(c.config))
	check(t, err)
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default"} {
		eventually(t, "kube-apiserver", func() error { return c.plain.Get().AbsPath(path).Do(t.Context()).Error() })
	}
	return c
}

func startEtcd(t *testing.T) (url string) {
	t.Helper()
	url, peer := "http://"+freeAddress(t), "http://"+freeAddress(t)
	background(t, command(t, "", "etcd", "--data-dir", filepath.Join(t.TempDir(), "etcd"), "--unsafe-no-fsync", "--log-level", "error",
		"--listen-client-urls", url, "--advertise-client-urls", url,
		"--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer, "--initial-cluster", "default="+peer))
	return url
}

func serviceAccountKey(t *testing.T) (path string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	der, err := x509.MarshalECPrivateKey(key)
	check(t, err)
	return tempFile(t, "service-account.key", string(pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der})))
}

// startControllers runs controllers of the real kube-controller-manager, such as "statefulset"
// or "garbagecollector".
func (c *cluster) startControllers(t *testing.T, names ...string) {
	t.Helper()
	background(t, command(t, "", "kube-controller-manager", "--kubeconfig", c.admin,
		"--bind-address", "127.0.0.1", "--secure-port", "0", "--leader-elect=false", "--controllers", strings.Join(names, ",")))
}

// kubeconfig writes one for a token. Its authorities also cover the registry being served.
func (c *cluster) kubeconfig(t *testing.T, token string) (path string) {
	t.Helper()
	authorities := c.config.CAData
	if c.sandbox != nil {
		authorities = slices.Concat(authorities, c.sandbox.CA)
	}
	return tempFile(t, "kubeconfig", fmt.Sprintf(`apiVersion: v1
kind: Config
current-context: e2e
contexts: [{name: e2e, context: {cluster: e2e, user: e2e}}]
clusters: [{name: e2e, cluster: {server: %q, certificate-authority-data: %s}}]
users: [{name: e2e, user: {token: %q}}]
`, c.config.Host, base64.StdEncoding.EncodeToString(authorities), token))
}

// oc runs the real oc as the administrator, and returns its output. It must succeed.
func (c *cluster) oc(t *testing.T, args ...string) string {
	t.Helper()
	return finish(t, command(t, c.admin, "oc", args...)).want(t, 0).stdout
}

// apply applies YAML documents as the administrator.
func (c *cluster) apply(t *testing.T, documents string) {
	t.Helper()
	cmd := command(t, c.admin, "oc", "apply", "--validate=false", "-f", "-")
	cmd.Stdin = strings.NewReader(documents)
	finish(t, cmd).want(t, 0)
}

// token returns a real token of an existing service account.
func (c *cluster) token(t *testing.T, namespace, name string) string {
	t.Helper()
	return strings.TrimSpace(c.oc(t, "create", "token", "-n", namespace, name))
}

// userWithRole returns the token of a new service account that has only this ClusterRole.
func (c *cluster) userWithRole(t *testing.T, name, role string) (token string) {
	t.Helper()
	c.oc(t, "create", "serviceaccount", "-n", "default", name)
	c.oc(t, "create", "clusterrolebinding", "e2e-"+name, "--clusterrole", role, "--serviceaccount", "default:"+name)
	return c.token(t, "default", name)
}
