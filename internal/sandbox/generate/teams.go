package generate

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/prune-review/prune-review/internal/sandbox"
)

// payments shows the users that oc knows, and a rollback that it does not.
func (d demo) payments() {
	api := app{"payments/api", "java", 205}
	versions := d.releases(api, "latest", 18, 5*sandbox.Day)
	d.Push(api.repo+":latest", d.build(api, 12*time.Minute))
	d.deploy("payments/api", sandbox.Ref(api.repo, versions[0]), 6)
	d.rollback("ReplicaSet", "payments/api-6c9f7b5d48", 26*sandbox.Day, sandbox.Ref(api.repo, versions[5]), d.ownedBy("Deployment", "payments/api"))
	d.suspendedCronJob("billing/nightly-settle", sandbox.Ref(api.repo, versions[3]), 12*sandbox.Day)
	for tag, i := range []int{14, 7, 0} {
		d.alsoTag(fmt.Sprint(api.repo, ":v2.", tag+2), versions[i])
		d.sign(api.repo, versions[i])
	}
	d.Alias(api.repo+":stable", "v2.4")
	d.Push(api.repo+":pr-1182", d.build(api, 88*sandbox.Day))

	ledger := app{"payments/ledger", "java", 160}
	versions = d.releases(ledger, "latest", 12, 9*sandbox.Day)
	d.Workload("StatefulSet", "billing/ledger-archive", sandbox.Ref(ledger.repo, versions[8])) // scaled to 0
	d.scaledUp("StatefulSet", "payments/ledger", sandbox.Ref(ledger.repo, versions[0]))
	d.rollback("ControllerRevision", "payments/ledger-59d6c7c468", 40*sandbox.Day, sandbox.Ref(ledger.repo, versions[4]), d.ownedBy("StatefulSet", "payments/ledger"))

	fraud := app{"payments/fraud-check", "python", 120}
	d.deploy("payments/fraud-check", sandbox.Ref(fraud.repo, d.releases(fraud, "latest", 10, 6*sandbox.Day)[1]), 2)
}

// shop shows a tag that moved on under a pod, and what goes wrong in a stream over the years.
func (d demo) shop() {
	storefront := app{"shop/storefront", "node", 140}
	versions := d.releases(storefront, "latest", 24, 3*sandbox.Day)
	d.deploy("shop/storefront", sandbox.Ref(storefront.repo, versions[1]), 4)
	for _, i := range []int{20, 15, 11, 6, 1} {
		d.alsoTag(storefront.repo+":prod", versions[i])
	}
	d.Reference("qa/storefront:approved", sandbox.Ref(storefront.repo, versions[9]), 25*sandbox.Day) // pulled from shop's stream
	for _, age := range []time.Duration{97 * sandbox.Day, 45 * sandbox.Day, 44 * sandbox.Day, 9 * time.Minute} {
		d.Store(storefront.repo, d.build(storefront, age)) // pushed by digest, and never tagged
	}

	cart := app{"shop/cart", "node", 95}
	versions = d.releases(cart, "latest", 14, 4*sandbox.Day)
	d.Add(sandbox.RunningPod(d.Meta("shop/cart-debug", 27*sandbox.Day), sandbox.TagRef(cart.repo+":latest"), sandbox.Ref(cart.repo, versions[6])))

	worker := app{"shop/worker", "python", 110}
	d.Tag(worker.repo+":latest", sandbox.Digest("removed by hand"), 210*sandbox.Day)
	versions = d.releases(worker, "latest", 9, 8*sandbox.Day)
	d.scaledUp("DeploymentConfig", "shop/worker", sandbox.Ref(worker.repo, versions[0]))
	migration := sandbox.NewWorkload("Pod", d.Meta("shop/migrate-db-x7k2p", 50*sandbox.Day), sandbox.PodSpec(sandbox.Ref(worker.repo, versions[6]))).(*corev1.Pod)
	migration.Status.Phase = corev1.PodSucceeded
	d.Add(migration)
	d.Workload("CronJob", "shop/sitemap", sandbox.TagRef(worker.repo+":v1.8")) // a tag that no longer exists
	d.Workload("Deployment", "shop/coupons", sandbox.TagRef("shop/Coupons:${VERSION}"))

	recommender := app{"shop/recommender", "python", 180}
	d.Stream(recommender.repo, 40*time.Minute)
	for _, minutes := range []time.Duration{38, 31, 22, 14, 5} {
		d.Push(recommender.repo+":latest", d.build(recommender, minutes*time.Minute))
	}

	d.Import("shop/redis:7", "registry.example.com/library/redis:7", d.vendored("redis", 44, 150*sandbox.Day))
	d.Reference("shop/nginx:stable", "registry.example.com/library/nginx:1.27", 200*sandbox.Day)
	d.scaledUp("StatefulSet", "shop/redis", sandbox.TagRef("shop/redis:7"))
}

// machineLearning shows large images, a limit on their size, and a kind that nobody knows.
func (d demo) machineLearning() {
	trainer := app{"ml-training/trainer", "cuda", 1150}
	versions := d.releases(trainer, "nightly", 14, 2*sandbox.Day)
	d.finishedJob("ml-training/retrain-ranker", sandbox.Ref(trainer.repo, versions[4]), 7*sandbox.Day)
	d.releases(app{"ml-training/notebook", "cuda", 640}, "latest", 7, 15*sandbox.Day)
	d.Define("ml.acme.example/v1", "Experiment", sandbox.Namespaced)
	d.AddYAML(fmt.Sprintf(`
apiVersion: ml.acme.example/v1
kind: Experiment
metadata: {name: ranker-baseline, namespace: ml-training}
spec:
  reproduce: train --image=%s --seed=7
---
apiVersion: v1
kind: LimitRange
metadata: {name: image-size, namespace: ml-training}
spec:
  limits: [{type: openshift.io/Image, max: {storage: 4Gi}}]
`, sandbox.Ref(trainer.repo, versions[9])))
}

// tools shows indexes, imports, a pipeline's image, and an image that is pulled through a mirror.
func (d demo) tools() {
	agent := app{"platform/log-agent", "go", 64}
	for i, age := range d.ages(7, 14*sandbox.Day) {
		if children := d.multiArch(agent, "latest", age); i == 2 {
			d.Workload("DaemonSet", "platform/log-agent-arm", sandbox.Ref(agent.repo, children[1]))
		}
	}
	d.Workload("DaemonSet", "platform/log-agent", sandbox.TagRef(agent.repo+":latest"))

	for _, age := range d.ages(6, 30*sandbox.Day) {
		d.Import("platform/ubi9:latest", "registry.example.com/ubi9/ubi:latest", d.vendored("ubi9", 78, age))
	}

	builder, scanner := app{"platform/builder", "java", 260}, app{"platform/scanner", "go", 85}
	builders, scanners := d.releases(builder, "latest", 10, 11*sandbox.Day), d.releases(scanner, "latest", 7, 20*sandbox.Day)
	d.Workload("CronJob", "platform/weekly-scan", "registry.vendor.example/security/scanner@"+scanners[5])
	d.Define("tekton.dev/v1", "Task", sandbox.Namespaced)
	d.Define("config.openshift.io/v1", "ImageDigestMirrorSet", sandbox.ClusterWide)
	d.AddYAML(fmt.Sprintf(`
apiVersion: tekton.dev/v1
kind: Task
metadata: {name: maven-build, namespace: ci-builds}
spec:
  steps: [{name: package, image: "%s", command: [mvn, package]}]
---
apiVersion: config.openshift.io/v1
kind: ImageDigestMirrorSet
metadata: {name: vendor}
spec:
  imageDigestMirrors: [{source: registry.vendor.example/security, mirrors: ["%s/platform"]}]
`, sandbox.Ref(builder.repo, builders[6]), sandbox.InternalHost))
}
