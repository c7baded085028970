package sandbox

import (
	"fmt"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Pods returns the names of the registry's pods, terminating ones too.
func (o *Operator) Pods() (names []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, pod := range o.pods {
		names = append(names, pod.Name)
	}
	return names
}

// AcceptsPushes reports whether any pod, even a terminating one, is writable.
func (o *Operator) AcceptsPushes() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.acceptsPushes()
}

// FewestReady returns the fewest pods that were ever ready at once.
func (o *Operator) FewestReady() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.fewestReady
}

func (o *Operator) acceptsPushes() bool { return slices.ContainsFunc(o.pods, isWritable) }

func isWritable(pod *corev1.Pod) bool    { return len(pod.Spec.Containers[0].Env) == 0 }
func isTerminating(pod *corev1.Pod) bool { return pod.DeletionTimestamp != nil }
func isStarting(pod *corev1.Pod) bool    { return !isTerminating(pod) && len(pod.Status.Conditions) == 0 }
func isReady(pod *corev1.Pod) bool       { return !isTerminating(pod) && !isStarting(pod) }

func (o *Operator) isUpdated(pod *corev1.Pod) bool {
	return !isTerminating(pod) && isWritable(pod) != o.readOnly
}

func (o *Operator) count(match func(*corev1.Pod) bool) (count int) {
	for _, pod := range o.pods {
		if match(pod) {
			count++
		}
	}
	return count
}

// rollOut changes one pod. Terminating pods go last, as they take longest.
func (o *Operator) rollOut() {
	outdated := func(pod *corev1.Pod) bool { return !isTerminating(pod) && !o.isUpdated(pod) }
	if i := slices.IndexFunc(o.pods, isStarting); i >= 0 {
		o.markReady(o.pods[i])
	} else if o.count(o.isUpdated) < o.setup.Replicas {
		o.addPod()
	} else if i := slices.IndexFunc(o.pods, outdated); i >= 0 {
		o.terminate(o.pods[i])
	} else if i := slices.IndexFunc(o.pods, isTerminating); i >= 0 {
		o.server.cluster.Remove("Pod", keyOf(o.pods[i]))
		o.pods = slices.Delete(o.pods, i, i+1)
	}
}

func (o *Operator) addPod() *corev1.Pod {
	o.made++
	c, template := o.server.cluster, o.template()
	pod := NewWorkload("Pod", c.Meta(fmt.Sprintf("%s-%d", RegistryDeployment, o.made), 0), template.Spec).(*corev1.Pod)
	pod.Labels, pod.UID = template.Labels, types.UID(pod.Name)
	o.pods = append(o.pods, pod)
	c.Add(pod)
	return pod
}

func (o *Operator) markReady(pod *corev1.Pod) {
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	o.server.cluster.Add(pod)
}

func (o *Operator) terminate(pod *corev1.Pod) {
	pod.DeletionTimestamp = new(metav1.Now())
	o.server.cluster.Add(pod)
	o.fewestReady = min(o.fewestReady, o.count(isReady))
}

// serveEviction keeps the operator's disruption budget: one ready pod, unless there is only one.
func (o *Operator) serveEviction(w http.ResponseWriter, r Request) {
	u, err := o.server.authenticate(r)
	if err == nil {
		err = u.authorize(r.Access)
	}
	switch i := slices.IndexFunc(o.pods, func(pod *corev1.Pod) bool { return pod.Name == r.Access.Name }); {
	case err != nil:
		writeError(w, err)
	case i < 0:
		writeError(w, apierrors.NewNotFound(r.Access.groupResource(), r.Access.Name))
	case o.setup.Replicas > 1 && isReady(o.pods[i]) && o.count(isReady) == 1:
		writeError(w, apierrors.NewTooManyRequests("Cannot evict pod as it would violate the pod's disruption budget.", 0))
	default:
		o.terminate(o.pods[i])
		writeJSON(w, http.StatusCreated, statusObject(metav1.Status{Status: metav1.StatusSuccess}))
	}
}
