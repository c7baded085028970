//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/sandbox"
)

const deployNamespace = "prune-review"

func TestDeployedCronJob(t *testing.T) {
	c, content := startCluster(t), sandbox.New(time.Now())
	digests := content.History("shop/api:latest", 5)
	// oc does not read pod templates.
	content.Workload("PodTemplate", "billing/ledger", sandbox.Ref("shop/api", digests[0]))
	for _, name := range []string{"openshift-image-registry/image-registry-a", "openshift-image-registry/image-registry-b"} {
		meta := content.Meta(name, sandbox.Day)
		meta.Labels = map[string]string{"docker-registry": "default"}
		content.Add(sandbox.NewWorkload("Pod", meta, sandbox.PodSpec("registry.example/registry:1")))
	}
	c.serve(t, content)
	c.oc(t, "apply", "--validate=false", "-k", "../../deploy")
	// OpenShift's service CA operator would do this.
	c.oc(t, "set", "data", "-n", deployNamespace, "configmap/service-ca", "service-ca.crt="+string(c.sandbox.CA))
	var cronJob batchv1.CronJob
	c.decode(t, "cronjob/prune-review", &cronJob)
	spec := cronJob.Spec.JobTemplate.Spec.Template.Spec
	pod := c.layOut(t, spec)

	t.Run("its pod is restricted", func(t *testing.T) {
		c.createPod(t, spec).want(t, 0)
		lax := spec.DeepCopy()
		lax.Containers[0].SecurityContext = nil
		if o := c.createPod(t, *lax).want(t, 1); !strings.Contains(o.stderr, "restricted") {
			t.Errorf("the namespace does not enforce the profile: %s", o.stderr)
		}
	})
	t.Run("it starts as a dry run", func(t *testing.T) {
		o := finish(t, pod.command(t)).want(t, 0)
		lines := strings.Split(strings.TrimSpace(o.stderr), "\n")
		if !strings.Contains(o.stdout, "Deleting 1 items from image stream shop/api") || !json.Valid([]byte(lines[len(lines)-1])) || len(c.sandbox.Writes()) > 0 {
			t.Errorf("want the plan, a summary and no write; got %v\n%s\n%s", c.sandbox.Writes(), o.stdout, o.stderr)
		}
	})
	t.Run("a new kind stops it until the role is printed again", func(t *testing.T) {
		later := sandbox.New(time.Now())
		later.Define("later.example/v1", "Gadget", sandbox.Namespaced)
		c.copyIn(t, later.Get("CustomResourceDefinition", "gadgets.later.example"))
		if o := finish(t, pod.command(t, "--confirm")).want(t, 1); !strings.Contains(o.stderr, "gadgets.later.example") {
			t.Errorf("the refusal does not name the kind: %s", o.stderr)
		}
		c.apply(t, run(t, c.admin, "rbac", "--service-account=prune-review/pruner", "--trash", "--protect", "--restart-registry").want(t, 0).stdout)
	})
	t.Run("confirmed, it trashes and protects, and oc takes nothing", func(t *testing.T) {
		finish(t, pod.command(t, "--confirm", "--trash=1s")).want(t, 0)
		theirs(t, c, nil)
		if listed := content.Revisions("shop/api:latest"); slices.Contains(listed, digests[1]) || !content.HasImage(digests[1]) {
			t.Errorf("want %s in the trash; the tag lists %v", digests[1], listed)
		}
		if why := content.WhyUnpullable("shop/api", digests[0]); why != "" {
			t.Errorf("a held revision cannot be pulled: %s", why)
		}
	})
	t.Run("a later run deletes what has expired", func(t *testing.T) {
		time.Sleep(2 * time.Second)
		finish(t, pod.command(t, "--confirm", "--restart-registry")).want(t, 0)
		wantOnlyGone(t, content, "shop/api", digests, digests[1])
		if left := c.oc(t, "get", "-n", "openshift-image-registry", "pods", "-o", "name"); strings.Contains(left, "image-registry-") {
			t.Errorf("the registry's pods were not evicted: %s", left)
		}
		pod.wantWritesOnlyOnItsClaim(t)
	})
}

func (c *cluster) decode(t *testing.T, name string, into any) {
	t.Helper()
	check(t, json.Unmarshal([]byte(c.oc(t, "get", "-n", deployNamespace, name, "-o", "json")), into))
}

func (c *cluster) createPod(t *testing.T, spec corev1.PodSpec) outcome {
	t.Helper()
	pod := corev1.Pod{Spec: spec}
	pod.APIVersion, pod.Kind, pod.Namespace, pod.Name = "v1", "Pod", deployNamespace, "trial"
	document, err := json.Marshal(pod)
	check(t, err)
	return finish(t, command(t, c.admin, "oc", "create", "--dry-run=server", "--validate=false", "-f", tempFile(t, "pod.json", string(document))))
}

// laidOutPod stands in for a node: the container's volumes are folders below root.
type laidOutPod struct {
	container        corev1.Container
	root, kubeconfig string
	network          []string // variables that put it inside the cluster
	claim            string   // the folder of its persistent volume
	given            []string // the files of its config maps
}

func (c *cluster) layOut(t *testing.T, spec corev1.PodSpec) laidOutPod {
	t.Helper()
	// It does not trust the registry, so that only the mounted service CA can.
	bare := cluster{config: c.config}
	pod := laidOutPod{container: spec.Containers[0], root: t.TempDir(), kubeconfig: bare.kubeconfig(t, c.token(t, deployNamespace, spec.ServiceAccountName))}
	pod.network = []string{
		"KUBERNETES_SERVICE_HOST=127.0.0.1", "KUBERNETES_SERVICE_PORT=" + portOf(c.config.Host),
		"HTTPS_PROXY=" + serviceProxy(t, c.sandbox.RegistryHost),
	}
	for _, mount := range pod.container.VolumeMounts {
		folder := filepath.Join(pod.root, mount.MountPath)
		check(t, os.MkdirAll(folder, 0o700))
		volume := spec.Volumes[slices.IndexFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Name == mount.Name })]
		if claim := volume.PersistentVolumeClaim; claim != nil {
			c.decode(t, "persistentvolumeclaim/"+claim.ClaimName, new(corev1.PersistentVolumeClaim))
			pod.claim = folder
			continue
		}
		var configMap corev1.ConfigMap
		c.decode(t, "configmap/"+volume.ConfigMap.Name, &configMap)
		for name, content := range configMap.Data {
			pod.given = append(pod.given, filepath.Join(folder, name))
			check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o400))
		}
	}
	return pod
}

// serviceProxy stands in for the cluster's DNS: it leads the service's name, and no other, to the registry.
func serviceProxy(t *testing.T, registry string) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != sandbox.InternalHost {
			t.Errorf("the pod asked for %s %s", r.Method, r.Host)
			w.WriteHeader(http.StatusForbidden)
			return
		}
		far, err := net.Dial("tcp", registry)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer func() { _ = far.Close() }()
		if near, _, err := http.NewResponseController(w).Hijack(); err == nil {
			fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(near, far) }()
			_, _ = io.Copy(far, near)
			_ = near.Close()
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func (p laidOutPod) command(t *testing.T, more ...string) *exec.Cmd {
	t.Helper()
	cmd := command(t, p.kubeconfig, p.container.Command[0], slices.Concat(p.container.Command[1:], p.container.Args, more)...)
	cmd.Dir = filepath.Join(p.root, p.container.WorkingDir)
	cmd.Env = append(cmd.Env, p.network...)
	for _, variable := range p.container.Env {
		if filepath.IsAbs(variable.Value) {
			variable.Value = filepath.Join(p.root, variable.Value)
		}
		cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
	}
	return cmd
}

func (p laidOutPod) wantWritesOnlyOnItsClaim(t *testing.T) {
	t.Helper()
	var written []string
	check(t, filepath.WalkDir(p.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !slices.Contains(p.given, path) {
			written = append(written, path)
		}
		return err
	}))
	if len(written) == 0 || slices.ContainsFunc(written, func(path string) bool { return !strings.HasPrefix(path, p.claim) }) {
		t.Errorf("want a journal in %s and nothing elsewhere; got %v", p.claim, written)
	}
}
