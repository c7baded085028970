package extract

import (
	"encoding/json"
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// These tests fill every field of the generated types at random, and check
// that both encodings decode to what the typed object holds.

type generated interface{ Marshal() ([]byte, error) }

func newFiller(seed int64, more ...any) *randfill.Filler {
	return randfill.New().RandSource(rand.NewSource(seed)).NilChance(0.2).NumElements(0, 2).MaxDepth(14).Funcs(
		func(s *string, c randfill.Continue) {
			*s = []string{fmt.Sprintf("r.io/a/b:%d", c.Int63()), "", `"<é\` + "\n"}[max(0, c.Intn(10)-7)]
		},
		func(t *metav1.Time, c randfill.Continue) { *t = metav1.Unix(1e9+c.Int63n(1e9), 0) },
		func(*metav1.FieldsV1, randfill.Continue) {},
		func(*resource.Quantity, randfill.Continue) {},
		func(*intstr.IntOrString, randfill.Continue) {},
		func(raw *runtime.RawExtension, _ randfill.Continue) { raw.Raw = []byte("{}") },
	).Funcs(more...)
}

func asProtobuf(t testing.TB, object generated) []byte {
	t.Helper()
	bare, err := object.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	enveloped, err := (&runtime.Unknown{Raw: bare}).Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return append([]byte("k8s\x00"), enveloped...)
}

func asJSON(t testing.TB, object any) []byte {
	t.Helper()
	data, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func bothWays(t *testing.T, object generated, schema wire.Schema) map[string]wire.Value {
	t.Helper()
	fromProtobuf, err := new(wire.Tree).Protobuf(asProtobuf(t, object), schema)
	if err != nil {
		t.Fatal(err)
	}
	fromJSON, err := new(wire.Tree).JSON(asJSON(t, object), schema)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]wire.Value{"protobuf": fromProtobuf, "JSON": fromJSON}
}

// typedWorkload is a random object, with its pod spec and its phase.
type typedWorkload struct {
	object interface {
		generated
		metav1.Object
	}
	spec  corev1.PodSpec
	more  []string
	phase model.Phase
}

func filledWith[T any](f *randfill.Filler) *T {
	object := new(T)
	f.Fill(object)
	return object
}

var typedWorkloads = map[string]func(*randfill.Filler) typedWorkload{
	"Pod": func(f *randfill.Filler) typedWorkload {
		o := filledWith[corev1.Pod](f)
		o.Status.Phase = corev1.PodFailed
		w := typedWorkload{object: o, spec: o.Spec, phase: model.Finished}
		for _, status := range slices.Concat(o.Status.ContainerStatuses, o.Status.InitContainerStatuses, o.Status.EphemeralContainerStatuses) {
			w.more = append(w.more, status.Image, status.ImageID)
			for _, mount := range status.VolumeMounts {
				if mount.VolumeStatus != nil && mount.VolumeStatus.Image != nil {
					w.more = append(w.more, mount.VolumeStatus.Image.ImageRef)
				}
			}
		}
		return w
	},
	"ReplicationController": func(f *randfill.Filler) typedWorkload {
		o := filledWith[corev1.ReplicationController](f)
		o.Spec.Template, o.Spec.Replicas = filledWith[corev1.PodTemplateSpec](f), new(int32(0))
		return typedWorkload{object: o, spec: o.Spec.Template.Spec, phase: model.Dormant}
	},
	"ReplicaSet": func(f *randfill.Filler) typedWorkload {
		o := filledWith[appsv1.ReplicaSet](f)
		return typedWorkload{object: o, spec: o.Spec.Template.Spec}
	},
	"Deployment": func(f *randfill.Filler) typedWorkload {
		o := filledWith[appsv1.Deployment](f)
		return typedWorkload{object: o, spec: o.Spec.Template.Spec}
	},
	"StatefulSet": func(f *randfill.Filler) typedWorkload {
		o := filledWith[appsv1.StatefulSet](f)
		return typedWorkload{object: o, spec: o.Spec.Template.Spec}
	},
	"DaemonSet": func(f *randfill.Filler) typedWorkload {
		o := filledWith[appsv1.DaemonSet](f)
		return typedWorkload{object: o, spec: o.Spec.Template.Spec}
	},
	"Job": func(f *randfill.Filler) typedWorkload {
		o := filledWith[batchv1.Job](f)
		o.Status.Conditions = append(o.Status.Conditions, batchv1.JobCondition{Type: batchv1.JobComplete, Status: corev1.ConditionTrue})
		return typedWorkload{object: o, spec: o.Spec.Template.Spec, phase: model.Dormant}
	},
	"CronJob": func(f *randfill.Filler) typedWorkload {
		o := filledWith[batchv1.CronJob](f)
		return typedWorkload{object: o, spec: o.Spec.JobTemplate.Spec.Template.Spec}
	},
	"PodTemplate": func(f *randfill.Filler) typedWorkload {
		o := filledWith[corev1.PodTemplate](f)
		return typedWorkload{object: o, spec: o.Template.Spec, phase: model.Dormant}
	},
	"ControllerRevision": func(f *randfill.Filler) typedWorkload {
		o := filledWith[appsv1.ControllerRevision](f)
		spec := corev1.PodSpec{Containers: []corev1.Container{{Image: *filledWith[string](f)}}}
		o.Data.Raw, _ = json.Marshal(appsv1.DaemonSet{Spec: appsv1.DaemonSetSpec{Template: corev1.PodTemplateSpec{Spec: spec}}})
		return typedWorkload{object: o, spec: spec, phase: model.Dormant}
	},
}

func (w typedWorkload) texts() []string {
	texts, containers := w.more, slices.Concat(w.spec.Containers, w.spec.InitContainers)
	for _, ephemeral := range w.spec.EphemeralContainers {
		containers = append(containers, corev1.Container(ephemeral.EphemeralContainerCommon))
	}
	for _, c := range containers {
		texts = slices.Concat(texts, []string{c.Image}, c.Command, c.Args)
		for _, variable := range c.Env {
			texts = append(texts, variable.Value)
		}
	}
	for _, volume := range w.spec.Volumes {
		if volume.Image != nil {
			texts = append(texts, volume.Image.Reference)
		}
	}
	return pullSpecsOf(texts)
}

func pullSpecsOf(texts []string) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(texts, func(s string) bool { return !strings.HasPrefix(s, "r.io/") })))
}

func TestWorkloadsDecodeAsTheGeneratedTypesDo(t *testing.T) {
	for _, kind := range Builtin() {
		if kind.Schema == nil || kind.Name == "Node" {
			continue
		}
		t.Run(kind.Name, func(t *testing.T) {
			for seed := range int64(20) {
				checkWorkload(t, kind, typedWorkloads[kind.Name](newFiller(seed)), seed)
			}
		})
	}
}

func checkWorkload(t *testing.T, kind Kind, w typedWorkload, seed int64) {
	t.Helper()
	id := model.ObjectID{Group: kind.Group, Kind: kind.Name, Namespace: w.object.GetNamespace(), Name: w.object.GetName()}
	wantUser := &model.User{ObjectID: id, Created: w.object.GetCreationTimestamp().Time, Phase: w.phase}
	references := map[string][]model.Reference{}
	for encoding, object := range bothWays(t, w.object, kind.Schema) {
		var users Users
		if err := users.Read(kind, object, Origin{}); err != nil {
			t.Fatal(err)
		}
		var texts []string
		for _, r := range users.References {
			texts = append(texts, r.Text)
			if diff := cmp.Diff(wantUser, r.User, cmpopts.IgnoreFields(model.User{}, "Owner", "State", "LastRun")); diff != "" {
				t.Fatalf("seed %d, %s: %s", seed, encoding, diff)
			}
		}
		if diff := cmp.Diff(w.texts(), pullSpecsOf(texts), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("seed %d, %s: %s", seed, encoding, diff)
		}
		references[encoding] = users.References
	}
	if diff := cmp.Diff(references["protobuf"], references["JSON"]); diff != "" {
		t.Errorf("seed %d: the encodings differ: %s", seed, diff)
	}
}

func TestThePrunersCronJobDecodesAsTheGeneratedTypeDoes(t *testing.T) {
	want := prunerJob{lastStart: time.Unix(2e9, 0).UTC(), lastSuccess: time.Unix(1e9, 0).UTC(), running: true}
	job := &batchv1.CronJob{
		ObjectMeta: metav1.ObjectMeta{Namespace: "openshift-image-registry", Name: "image-pruner"},
		Status: batchv1.CronJobStatus{
			Active: []corev1.ObjectReference{{}}, LastScheduleTime: new(metav1.NewTime(want.lastStart)), LastSuccessfulTime: new(metav1.NewTime(want.lastSuccess)),
		},
	}
	for encoding, object := range bothWays(t, job, cronJobSchema) {
		var users Users
		if err := users.Read(Lookup("batch", "CronJob"), object, Origin{}); err != nil || *users.prunerJob != want {
			t.Errorf("%s: %+v, %v", encoding, users.prunerJob, err)
		}
	}
}
