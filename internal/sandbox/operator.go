package sandbox

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// The kind of the registry operator's Config, which is named "cluster", and the name of its Deployment.
const (
	RegistryConfig     = "Config.imageregistry.operator.openshift.io"
	RegistryDeployment = operatorNamespace + "/image-registry"
)

const (
	operatorNamespace = "openshift-image-registry"
	readOnlyVariable  = "REGISTRY_STORAGE_MAINTENANCE_READONLY"
	// operatorDelay is how many steps pass before the operator acts on its Config.
	operatorDelay = 2
)

// RegistrySetup is how the registry is installed.
type RegistrySetup struct {
	Replicas int
	EmptyDir bool
}

// Operator models the registry's operator, with the controllers and nodes behind its Deployment.
// It has no clock: it takes one step before each request in its namespace, so a client that
// polls sees every state in between.
type Operator struct {
	mu     sync.Mutex
	server *Server
	setup  RegistrySetup
	// readOnly is the mode that the operator has taken from its Config so far.
	readOnly bool
	delayed  int
	pods     []*corev1.Pod
	made     int
	// fewestReady is the low-water mark of ready pods.
	fewestReady int
}

// RunOperator installs the registry's Config, Deployment and pods, and looks after them.
func (s *Server) RunOperator(setup RegistrySetup) *Operator {
	o := &Operator{server: s, setup: setup, fewestReady: setup.Replicas}
	storage := "s3: {bucket: images}"
	if setup.EmptyDir {
		storage = "emptyDir: {}"
	}
	if !slices.Contains(s.cluster.Kinds(), RegistryConfig) {
		s.cluster.Define("imageregistry.operator.openshift.io/v1", "Config", ClusterWide)
	}
	s.cluster.AddYAML(fmt.Sprintf(`{apiVersion: imageregistry.operator.openshift.io/v1, kind: Config, metadata: {name: cluster},
  spec: {managementState: Managed, replicas: %d, storage: {%s}}}`, setup.Replicas, storage))
	for range setup.Replicas {
		o.markReady(o.addPod())
	}
	o.writeDeployment()
	s.Intercept(func(w http.ResponseWriter, _ *http.Request, r Request) bool {
		if r.Access.Namespace != operatorNamespace || !slices.Contains([]string{"pods", "deployments"}, r.Access.Resource) {
			return false
		}
		o.mu.Lock()
		defer o.mu.Unlock()
		if r.Access.Subresource == "eviction" {
			o.serveEviction(w, r)
			return true
		}
		o.step()
		return false
	})
	return o
}

func (o *Operator) step() {
	spec, _, _ := unstructured.NestedMap(o.server.cluster.Get(RegistryConfig, "cluster").Object, "spec")
	if wanted := spec["readOnly"] == true; wanted != o.readOnly && spec["managementState"] == "Managed" {
		if o.delayed++; o.delayed > operatorDelay {
			o.readOnly, o.delayed = wanted, 0
		}
	} else {
		o.rollOut()
	}
	o.writeDeployment()
	o.server.SetReadOnly(!o.acceptsPushes())
}

func (o *Operator) template() corev1.PodTemplateSpec {
	spec := PodSpec("registry.example.com/openshift/release@" + Digest("registry"))
	// Every registry has an emptyDir, whatever its storage.
	scratch := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	spec.Volumes = []corev1.Volume{{Name: "ca-trust-extracted", VolumeSource: scratch}}
	if o.setup.EmptyDir {
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "registry-storage", VolumeSource: scratch})
	}
	if o.readOnly {
		spec.Containers[0].Env = []corev1.EnvVar{{Name: readOnlyVariable, Value: "{enabled: true}"}}
	}
	return corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"docker-registry": "default"}}, Spec: spec}
}

// writeDeployment undoes any edit. As in Kubernetes, its status leaves out terminating pods.
func (o *Operator) writeDeployment() {
	c, template := o.server.cluster, o.template()
	want := appsv1.Deployment{ObjectMeta: c.Meta(RegistryDeployment, DefaultAge), Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(o.setup.Replicas)), Selector: &metav1.LabelSelector{MatchLabels: template.Labels}, Template: template,
	}}
	want.Generation, want.Status.ObservedGeneration = 1, 1
	want.Status.Replicas = int32(o.count(func(pod *corev1.Pod) bool { return !isTerminating(pod) }))
	want.Status.UpdatedReplicas = int32(o.count(o.isUpdated))
	var have appsv1.Deployment
	if stored := c.Get("Deployment", RegistryDeployment); stored != nil {
		check(runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &have))
	}
	if !reflect.DeepEqual(have.Spec, want.Spec) || !reflect.DeepEqual(have.Status, want.Status) {
		c.Add(&want)
	}
}
