package leftovers

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

const (
	crd      = "CustomResourceDefinition.apiextensions.k8s.io"
	deploy   = "Deployment.apps/op/deploy"
	config   = "ConfigMap/op/config"
	widget   = "Widget.acme.example/op/widget"
	hook     = "ValidatingWebhookConfiguration.admissionregistration.k8s.io/hook"
	stream   = "ImageStream.image.openshift.io/op/api"
	tag      = "ImageStreamTag.image.openshift.io/op/api:"
	instance = "app.kubernetes.io/instance"
	helm     = "meta.helm.sh/release-name"
)

type want = map[string]string

func TestVerdicts(t *testing.T) {
	set := obj("InstallerSet.acme.example/set")
	replicas, pod := obj("ReplicaSet.apps/op/rs", ownedBy(deploy)), obj("Pod/op/pod", ownedBy("ReplicaSet.apps/op/rs"), uses(config))
	for name, c := range map[string]struct {
		upgrade
		choices map[string]model.Action
		want    want
	}{
		"dropped":        {upgrade: upgrade{Sides: Sides{Old: objects{obj(config), obj(config), obj(deploy)}, New: objects{obj(deploy)}}}, want: want{"config": "delete"}},
		"gone":           {upgrade: upgrade{Sides: Sides{Old: objects{obj(deploy, uses(config)), obj(config)}}, absent: []string{deploy}}, want: want{"deploy": "gone", "config": "delete"}},
		"unread is used": {upgrade: upgrade{Sides: Sides{Old: objects{obj(deploy, uses(config)), obj(config)}}, unread: []string{deploy}}, want: want{"deploy": "keep unknown", "config": "keep in-use"}},
		"system namespaces": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj("Namespace/default"), obj("Namespace/kube-x"), obj("Namespace/openshift"), obj("Namespace/openshift-x"), obj("Namespace/openshifty"), obj("ConfigMap/kube-x/kube-y")}}},
			want:    want{"default": "keep system holds-data", "kube-x": "keep system holds-data", "openshift": "keep system holds-data", "openshift-x": "keep system holds-data", "openshifty": "keep holds-data", "kube-y": "delete"},
		},
		"containers of the new side": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj("Namespace/op"), obj(crd+"/widgets", defines("Widget.acme.example", true))}, New: objects{obj(widget)}}},
			choices: map[string]model.Action{"op": model.Delete, "widgets": model.Delete},
			want:    want{"op": "keep holds-release holds-data", "widgets": "keep holds-release holds-data"},
		},
		"namespace of a kept leftover": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj("Namespace/old"), obj("PersistentVolumeClaim/old/data"), obj("PersistentVolume/disk")}}},
			choices: map[string]model.Action{"old": model.Delete, "disk": model.Delete},
			want:    want{"old": "keep holds-release holds-data", "data": "keep holds-data", "disk": "delete marked-by-user holds-data"},
		},
		"owner of the new side, through a bystander": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(widget)}, New: objects{obj(config, ownedBy(deploy))}}, live: objects{obj(deploy, ownedBy(widget))}},
			want:    want{"widget": "keep holds-release"},
		},
		"owner of a volume": {upgrade: upgrade{Sides: Sides{Old: objects{obj(widget)}}, live: objects{obj("PersistentVolumeClaim/op/data", ownedBy(widget))}}, want: want{"widget": "keep holds-release"}},
		"owner of a pod's own volume": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(deploy)}}, live: objects{replicas, pod, obj("PersistentVolumeClaim/op/scratch", ownedBy("Pod/op/pod"))}},
			want:    want{"deploy": "delete"},
		},
		"owner of what a stranger uses": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(widget)}}, live: objects{obj(config, ownedBy(widget)), obj(deploy, uses(config))}},
			want:    want{"widget": "keep holds-release"},
		},
		"a custom resource may own what is unread": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(widget), obj(config), obj("Widget.acme.example/far/far")}, New: objects{obj(deploy)}}, unread: []string{deploy}},
			want:    want{"widget": "keep unknown", "config": "delete", "far": "delete"},
		},
		"the new side in the wrong namespace": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(config)}, New: objects{obj("ConfigMap/config")}, Namespace: "default"}, absent: []string{"ConfigMap/default/config"}},
			want:    want{"config": "keep holds-release"},
		},
		"the new side has moved": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(config)}, New: objects{obj("ConfigMap/config")}, Namespace: "next"}, live: objects{obj("ConfigMap/next/config", uid("next"))}},
			want:    want{"config": "delete"},
		},
		"one object under two names": {upgrade: upgrade{Sides: Sides{Old: objects{obj(widget)}, New: objects{obj("Widget.new.example/op/widget")}}}, want: want{"widget": "keep holds-release"}},
		"marker in the manifest only": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(config, note("helm.sh/resource-policy", "keep"))}}, live: objects{obj(config)}},
			choices: map[string]model.Action{"config": model.Delete},
			want:    want{"config": "keep keep-marker"},
		},
		"controller stays":      {upgrade: upgrade{Sides: Sides{Old: objects{obj(config, ownedBy(widget))}}, live: objects{obj(widget)}}, want: want{"config": "keep other-owner"}},
		"controller is unread":  {upgrade: upgrade{Sides: Sides{Old: objects{obj(config, ownedBy(widget))}}, unread: []string{widget}}, want: want{"config": "keep other-owner"}},
		"controller is gone":    {upgrade: upgrade{Sides: Sides{Old: objects{obj(config, ownedBy(widget))}}, absent: []string{widget}}, want: want{"config": "delete"}},
		"controller goes along": {upgrade: upgrade{Sides: Sides{Old: objects{obj(config, ownedBy(widget)), obj(widget)}}}, want: want{"config": "delete", "widget": "delete"}},
		"a kept controller is not locked by what it keeps": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(config, ownedBy(widget)), obj(widget)}}},
			choices: map[string]model.Action{"widget": model.Keep},
			want:    want{"config": "keep other-owner", "widget": "keep kept-by-user"},
		},
		"a kept dependent holds its owner": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(config, ownedBy(widget)), obj(widget)}}},
			choices: map[string]model.Action{"config": model.Keep},
			want:    want{"config": "keep other-owner kept-by-user", "widget": "keep holds-release"},
		},
		"old owner": {
			upgrade: upgrade{Sides: Sides{Owners: objects{set}, Owned: objects{obj(config, ownedBy("InstallerSet.acme.example/set")), obj(deploy)}}},
			want:    want{"config": "delete", "deploy": "keep diverged"},
		},
		"another release": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(config), obj(deploy)}, New: objects{obj(widget)}}, live: objects{obj(config, note(helm, "theirs")), obj(deploy, note(helm, "ours")), obj(widget, note(helm, "ours"))}},
			want:    want{"config": "keep other-owner", "deploy": "delete"},
		},
		"helm revision": {
			upgrade: upgrade{
				Sides: Sides{Helm: []model.HelmRevision{{Release: "ours", Namespace: "op", Objects: objects{obj("ConfigMap/config"), obj(deploy), obj(widget)}, Deployed: objects{obj(deploy)}}}},
				live:  objects{obj(config, note(helm, "ours")), obj(deploy), obj(widget, note(helm, "theirs"))},
			},
			want: want{"config": "delete", "deploy": "keep other-owner", "widget": "keep other-owner"},
		},
		"used by the new side's manifest": {upgrade: upgrade{Sides: Sides{Old: objects{obj(config)}, New: objects{obj(deploy, uses(config))}}, live: objects{obj(deploy)}}, want: want{"config": "keep in-use"}},
		"used by a nameless job":          {upgrade: upgrade{Sides: Sides{Old: objects{obj(config)}, New: objects{obj("Job.batch/op/", uses(config))}}}, want: want{"config": "keep in-use"}},
		"pods go with their workload":     {upgrade: upgrade{Sides: Sides{Old: objects{obj(config), obj(deploy)}}, live: objects{replicas, pod}}, want: want{"config": "delete", "deploy": "delete"}},
		"pods stay with their workload": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(config), obj(deploy)}}, live: objects{replicas, pod}},
			choices: map[string]model.Action{"deploy": model.Keep},
			want:    want{"config": "keep in-use", "deploy": "keep kept-by-user"},
		},
		"a pod with an unseen owner stays": {upgrade: upgrade{Sides: Sides{Old: objects{obj(config), obj(deploy)}}, live: objects{pod}}, want: want{"config": "keep in-use", "deploy": "delete"}},
		"owners in a circle stay": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(config)}}, live: objects{replicas, obj(deploy, ownedBy("ReplicaSet.apps/op/rs"), uses(config))}},
			want:    want{"config": "keep in-use"},
		},
		"a chain of uses": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj("Secret/op/pull"), obj("ServiceAccount/op/robot", uses("Secret/op/pull"))}}, live: objects{obj(deploy, uses("ServiceAccount/op/robot"))}},
			want:    want{"pull": "keep in-use", "robot": "keep in-use"},
		},
		"a mark frees the chain": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj("Secret/op/pull"), obj("ServiceAccount/op/robot", uses("Secret/op/pull"))}}, live: objects{obj(deploy, uses("ServiceAccount/op/robot"))}},
			choices: map[string]model.Action{"robot": model.Delete},
			want:    want{"pull": "delete", "robot": "delete marked-by-user in-use"},
		},
		"tags have their stream's UID, and are not that stream": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(tag+"v1", uid("api")), obj(tag+"v2", uid("api"))}, New: objects{obj(stream), obj("ImageTag.image.openshift.io/op/api:v2", uid("api"))}}},
			want:    want{"api:v1": "keep holds-data", "api:v2": "keep holds-release holds-data"},
		},
		"a stream holds its tags": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(stream)}, New: objects{obj(tag + "v1")}}},
			choices: map[string]model.Action{"api": model.Delete},
			want:    want{"api": "keep holds-release holds-data"},
		},
		"a pull by tag uses that tag": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(tag + "v1"), obj(tag + "v2")}}, live: objects{obj(deploy, uses(tag+"v1"))}},
			want:    want{"api:v1": "keep holds-data in-use", "api:v2": "keep holds-data"},
		},
		"a pull by digest may use any tag": {
			upgrade: upgrade{Sides: Sides{Old: objects{obj(tag + "v1"), obj("ImageTag.image.openshift.io/op/api:v2")}}, live: objects{obj(deploy, uses(stream))}},
			want:    want{"api:v1": "keep holds-data in-use", "api:v2": "keep holds-data in-use"},
		},
		"owner of a stream": {upgrade: upgrade{Sides: Sides{Old: objects{obj(config)}}, live: objects{obj(stream, ownedBy(config))}}, want: want{"config": "keep holds-release"}},
		"another instance": {
			upgrade: upgrade{
				Sides: Sides{Old: objects{obj(config), obj(deploy), obj(hook, label(instance, "v1"))}, New: objects{obj(widget)}},
				live:  objects{obj(config, label(instance, "theirs")), obj(deploy, label(instance, "ours")), obj(widget, label(instance, "ours"))},
			},
			want: want{"config": "keep other-owner", "deploy": "delete", "hook": "delete"},
		},
		"lost label":           {upgrade: upgrade{Sides: Sides{Old: objects{obj(config, label("app", "a"))}}, live: objects{obj(config, label("app", "b"))}}, want: want{"config": "keep diverged"}},
		"any old release fits": {upgrade: upgrade{Sides: Sides{Old: objects{obj(config, label("v", "1")), obj(config, label("v", "2"))}}, live: objects{obj(config, label("v", "1"))}}, want: want{"config": "delete"}},
		"another service":      {upgrade: upgrade{Sides: Sides{Old: objects{obj(hook, uses("Service/op/a"))}}, live: objects{obj(hook, uses("Service/op/b"))}}, want: want{"hook": "keep diverged"}},
		"labels are no proof":  {upgrade: upgrade{Sides: Sides{Old: objects{obj(deploy)}, Labelled: objects{obj(config), obj(deploy), replicas}}}, want: want{"config": "keep label-only", "deploy": "delete"}},
	} {
		t.Run(name, func(t *testing.T) {
			review := c.review(t)
			choose(review, c.choices)
			if diff := cmp.Diff(c.want, verdicts(review)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestMarkers(t *testing.T) {
	for entry, keeps := range map[string]bool{
		"helm.sh/resource-policy: keep": true, "Helm.sh/Resource-Policy:  Keep ": true, "helm.sh/resource-policy: delete": false,
		"argocd.argoproj.io/sync-options: Replace=true, Prune=false": true, "argocd.argoproj.io/sync-options: prune=CONFIRM": true,
		"argocd.argoproj.io/sync-options: Delete=false": true, "argocd.argoproj.io/sync-options: Delete=confirm": true,
		"argocd.argoproj.io/sync-options: PruneLast=false,Prune=true": false,
		"kustomize.toolkit.fluxcd.io/prune: disabled":                 true, "kustomize.toolkit.fluxcd.io/reconcile: Disabled": true,
		"kustomize.toolkit.fluxcd.io/prune: enabled": false, "kapp.k14s.io/delete-strategy: orphan": true,
		"cli-utils.sigs.k8s.io/on-remove: keep": true, "client.lifecycle.config.k8s.io/deletion: detach": true, "other: keep": false,
	} {
		key, value, _ := strings.Cut(entry, ": ")
		for _, set := range []option{label(key, value), note(key, value)} {
			review := upgrade{Sides: Sides{Old: objects{obj(config)}}, live: objects{obj(config, set)}}.review(t)
			if review.Locked(0) != keeps {
				t.Errorf("%s: locked is %v", entry, !keeps)
			}
		}
	}
}

func TestAUserIsNamed(t *testing.T) {
	review := upgrade{Sides: Sides{Old: objects{obj(config)}}, live: objects{
		obj("DaemonSet.apps/op/a", ownedBy(widget), uses(config)), obj(deploy, uses(config)),
	}}.review(t)
	reason := review.Report().Findings[0].Reasons[0]
	if want := "used by deployment/deploy in op and 1 more, which are kept"; reason.Message != want || len(reason.UsedBy) != 2 {
		t.Errorf("got %+v, want %q", reason, want)
	}
}

func TestAnUnappliedUpgradeIsRefused(t *testing.T) {
	sides := Sides{Old: objects{obj("Secret/op/old")}, New: objects{obj(config), obj(config), obj(deploy), obj(widget)}}
	for name, c := range map[string]struct {
		upgrade
		refused bool
	}{
		"half is absent": {upgrade{Sides: sides, absent: []string{config, deploy}}, false},
		"more is absent": {upgrade{Sides: sides, absent: []string{config, deploy, widget}}, true},
		"more is unread": {upgrade{Sides: sides, absent: []string{config}, unread: []string{deploy, widget}}, true},
	} {
		_, err := c.review(t).Approve()
		if (err != nil) != c.refused || err != nil && !strings.Contains(err.Error(), "3 of the 4 objects of new.yaml") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSubjectsAreUnique(t *testing.T) {
	findings := upgrade{Sides: Sides{Old: objects{obj("Service/op/a"), obj("Service.serving.knative.dev/op/a")}}}.review(t).Report().Findings
	got := []string{findings[0].Subject, findings[1].Subject}
	if diff := cmp.Diff([]string{"service/a in op (serving.knative.dev)", "service/a in op"}, got); diff != "" {
		t.Error(diff)
	}
}
