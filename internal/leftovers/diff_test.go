package leftovers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestIdentity(t *testing.T) {
	for name, c := range map[string]struct {
		sides Sides
		want  []string
	}{
		"a missing namespace is filled in": {Sides{Old: objects{obj("ConfigMap/a"), obj("ConfigMap/b")}, New: objects{obj("ConfigMap/op/a")}}, []string{"configmap/b in op"}},
		"the table drops a namespace":      {Sides{Old: objects{obj("PersistentVolume/x/a"), obj("PersistentVolume/x/b")}, New: objects{obj("PersistentVolume/a")}}, []string{"persistentvolume/b"}},
		"a CRD gives the scope":            {Sides{Old: objects{obj(widget)}, New: objects{obj(crd+"/w", defines("Widget.acme.example", false))}}, []string{"widget/widget"}},
		"discovery beats a CRD": {
			Sides{Old: objects{obj(widget)}, New: objects{obj(crd+"/w", defines("Widget.acme.example", false))}, Scopes: map[model.GroupKind]bool{id(widget).GroupKind(): true}},
			[]string{"widget/widget in op"},
		},
		"groups differ": {Sides{Old: objects{obj("Service.serving.knative.dev/op/a")}, New: objects{obj("Service/op/a")}}, []string{"service/a in op"}},
		"namespaces are renamed once": {
			Sides{Old: objects{obj("Namespace/a"), obj("ConfigMap/a/x"), obj("ConfigMap/a/y")}, New: objects{obj("ConfigMap/a/x")}, Renamed: map[string]string{"a": "b", "b": "c"}},
			[]string{"configmap/y in b", "namespace/b"},
		},
		"a nameless object is skipped": {Sides{Old: objects{obj("Job.batch/op/")}, New: objects{obj(config)}}, nil},
		"the order of deletion": {
			Sides{New: objects{obj("Secret/op/s")}, Old: objects{
				obj("Namespace/n"), obj(crd + "/c"), obj("PersistentVolume/v"), obj("ServiceAccount/op/a"), obj("Role.rbac.authorization.k8s.io/op/r"),
				obj("RoleBinding.rbac.authorization.k8s.io/op/b"), obj(config), obj(deploy), obj("Service/op/s"), obj("Route.route.openshift.io/op/r"), obj(widget), obj(hook),
			}},
			[]string{
				"validatingwebhookconfiguration/hook", "widget/widget in op", "route/r in op", "service/s in op", "deployment/deploy in op", "configmap/config in op",
				"rolebinding/b in op", "role/r in op", "serviceaccount/a in op", "persistentvolume/v", "customresourcedefinition/c", "namespace/n",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.sides.Namespace = "op"
			diff, err := Compare(c.sides)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, id := range diff.Dropped() {
				got = append(got, id.String())
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOfflineSaysWhatItAssumed(t *testing.T) {
	job := model.Object{ObjectID: id("Job.batch/op/"), GenerateName: "migrate-", Source: "old.yaml"}
	diff, err := Compare(Sides{Old: objects{job}, New: objects{obj("Widget.acme.example/w")}, Namespace: "op", NamespaceFrom: "-n"})
	if err != nil {
		t.Fatal(err)
	}
	review := diff.Review(nil)
	if diff := cmp.Diff([]string{
		`manifests without a namespace (1) are taken to be in "op", from -n`,
		"the scope of Widget.acme.example is unknown: it is taken to be namespaced",
		`old.yaml: skipped a Job that has only generateName "migrate-"`,
	}, review.Report().Warnings); diff != "" {
		t.Error(diff)
	}
	if _, err := review.Approve(); err == nil {
		t.Error("an offline review was approved")
	}
}

func TestAnEmptyNewSideIsRefused(t *testing.T) {
	_, err := Compare(Sides{Old: objects{obj(config)}, New: objects{obj("Job.batch/op/")}, NewSource: "new.yaml"})
	if err == nil || !strings.Contains(err.Error(), "new.yaml") {
		t.Errorf("got %v", err)
	}
}

// BenchmarkReview has one chain of uses through the whole old side, which is
// the worst case for a fixed point that goes in rounds.
func BenchmarkReview(b *testing.B) {
	for _, size := range []int{1000, 10000, 100000} {
		var sides Sides
		name := func(i int) string { return fmt.Sprintf("ConfigMap/op/c%d", i) }
		for i := range size {
			sides.Old = append(sides.Old, obj(name(i), uses(name(i-1))))
			sides.New = append(sides.New, obj(name(size+i), uses(name(size+i-1))))
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				diff, err := Compare(sides)
				if err != nil || diff.Review(nil).Report().Summary[model.ObjectKeep] != size {
					b.Fatal("the chain was not kept", err)
				}
			}
		})
	}
}
