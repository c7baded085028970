package extract

import (
	"testing"

	"github.com/prune-review/prune-review/model"
)

const oneContainer = `{spec: {containers: [{image: r.io/a/b:1}]}}`

var workloadCases = []referenceCase{
	{"every field of a pod", "v1 Pod", `
spec:
  containers:
  - {image: r.io/a/main, command: [run, "--base=docker://r.io/a/base:1"], args: ["r.io/a/job:$(TAG)"],
     env: [{name: TAG, value: v2}, {name: RELATED_IMAGE_DB, value: "r.io/a/db@sha256:HEX"}, {name: DIR, value: /var/lib/data}]}
  initContainers: [{image: "init:1"}]
  ephemeralContainers: [{image: r.io/a/debug}]
  volumes: [{image: {reference: r.io/a/model:3}}, {rbd: {image: ceph}}]
status:
  containerStatuses:
  - {image: r.io/a/main, imageID: "docker-pullable://r.io/a/main@sha256:HEX", volumeMounts: [{volumeStatus: {image: {imageRef: "r.io/a/model@sha256:HEX"}}}]}
  initContainerStatuses: [{image: r.io/a/other:1, imageID: HEX}]
  ephemeralContainerStatuses: [{imageID: "sha256:HEX"}, {imageID: ""}]`, `
		spec.containers[0].image = r.io/a/main stock
		spec.containers[0].command[1] = r.io/a/base:1 found
		spec.containers[0].args[0] = r.io/a/job:v2 found
		spec.containers[0].env[1].value = r.io/a/db@sha256:HEX found
		spec.initContainers[0].image = init:1 stock
		spec.ephemeralContainers[0].image = r.io/a/debug
		spec.volumes[0].image.reference = r.io/a/model:3
		status.containerStatuses[0].imageID = docker-pullable://r.io/a/main@sha256:HEX id
		status.containerStatuses[0].volumeMounts[0].volumeStatus.image.imageRef = r.io/a/model@sha256:HEX id
		status.initContainerStatuses[0].image = r.io/a/other:1 found
		status.initContainerStatuses[0].imageID = HEX id
		status.ephemeralContainerStatuses[0].imageID = sha256:HEX id`},
	{"a blank image waits, and a bad one is passed on", "apps/v1 Deployment",
		`spec: {template: {spec: {containers: [{image: " "}, {image: "Not A ${REF}"}]}}}`,
		`spec.template.spec.containers[1].image = Not A ${REF} stock`},
	{"a script's default tag", "v1 Pod", `spec: {containers: [{args: ["pull r.io/a/b:${TAG:-v1}"]}]}`, `spec.containers[0].args[0] = r.io/a/b:v1 found`},
	{"stateful set", "apps/v1 StatefulSet", `spec: {template: ` + oneContainer + `}`, `spec.template.spec.containers[0].image = r.io/a/b:1 stock`},
	{"daemon set", "apps/v1 DaemonSet", `spec: {template: ` + oneContainer + `}`, `spec.template.spec.containers[0].image = r.io/a/b:1 stock`},
	{"replica set", "apps/v1 ReplicaSet", `spec: {template: ` + oneContainer + `}`, `spec.template.spec.containers[0].image = r.io/a/b:1 stock`},
	{"job", "batch/v1 Job", `spec: {template: ` + oneContainer + `}`, `spec.template.spec.containers[0].image = r.io/a/b:1 stock`},
	{"finished job", "batch/v1 Job", `
spec: {template: {spec: {containers: [{image: r.io/a/scanner:1, args: [r.io/a/b:1]}]}}}
status: {conditions: [{type: Complete, status: "True"}]}`, `
		spec.template.spec.containers[0].image = r.io/a/scanner:1 stock
		spec.template.spec.containers[0].args[0] = r.io/a/b:1 found record`},
	{"parts in env, and a sidecar to inject", "apps/v1 Deployment", `
spec:
  template:
    metadata: {annotations: {sidecar.istio.io/proxyImage: r.io/a/proxy:2, note: r.io/a/other:1}}
    spec: {containers: [{env: [{name: WORKER_IMAGE, value: r.io/a/worker}, {name: WORKER_TAG, value: v3}]}]}`, `
		spec.template.metadata.annotations[sidecar.istio.io/proxyImage] = r.io/a/proxy:2 found mentioned
		spec.template.spec.containers[0].env[0].value = r.io/a/worker found
		spec.template.spec.containers[0].env[0].value = r.io/a/worker:v3 found mentioned`},
	{"cron job", "batch/v1 CronJob", `spec: {jobTemplate: {spec: {template: ` + oneContainer + `}}}`,
		`spec.jobTemplate.spec.template.spec.containers[0].image = r.io/a/b:1 stock`},
	{"pod template", "v1 PodTemplate", `template: ` + oneContainer, `template.spec.containers[0].image = r.io/a/b:1`},
	{"controller revision", "apps/v1 ControllerRevision", `data: {spec: {template: {$patch: replace, spec: {containers: [{image: r.io/a/b:1}]}}}}`,
		`data.spec.template.spec.containers[0].image = r.io/a/b:1`},
	{"another controller's revision", "apps/v1 ControllerRevision", `data: {vm: {disk: r.io/a/b:1}}`, `data.vm.disk = r.io/a/b:1 found mentioned`},
	{"triggers", "apps/v1 Deployment", `
metadata: {annotations: {image.openshift.io/triggers: '[{"from":{"kind":"ImageStreamTag","name":"b:1","namespace":"a"},"paused":true},{"from":{"name":"c:2"}}]'}}`, `
		metadata.annotations[image.openshift.io/triggers] > [0].from.name = b:1 in a tag
		metadata.annotations[image.openshift.io/triggers] > [1].from.name = c:2 tag`},
	{"triggers that do not parse", "apps/v1 Deployment", `metadata: {annotations: {image.openshift.io/triggers: '[{"from":{"name":"b:1"'}}`,
		`metadata.annotations[image.openshift.io/triggers] = b:1 found`},
	{"node", "v1 Node", `
metadata: {annotations: {machineconfiguration.openshift.io/currentImage: r.io/a/os:1, machineconfiguration.openshift.io/desiredImage: r.io/a/os:2}}
status: {images: [{names: [r.io/a/cached:1]}]}`, `
		metadata.annotations[machineconfiguration.openshift.io/currentImage] = r.io/a/os:1
		metadata.annotations[machineconfiguration.openshift.io/desiredImage] = r.io/a/os:2`},
	{"the puller's config map", "v1 ConfigMap", `data: {IMAGES: "a=r.io/a/b:1; c = r.io/a/c ;r.io/a/d:1;", KIP_IMAGE: r.io/a/kip}`, `
		data.IMAGES = r.io/a/b:1
		data.IMAGES = r.io/a/c
		data.IMAGES = r.io/a/d:1 found
		data.KIP_IMAGE = r.io/a/kip`},
	{"a secret is never searched", "v1 Secret", `stringData: {url: "r.io/a/b:1"}`, ``},
}

var openShiftCases = []referenceCase{
	{"deployment config", "apps.openshift.io/v1 DeploymentConfig", `
spec:
  template: ` + oneContainer + `
  triggers: [{type: ConfigChange}, {imageChangeParams: {from: {kind: ImageStreamTag, name: "b:2"}, lastTriggeredImage: "r.io/a/b@sha256:HEX"}}]
  strategy:
    customParams: {image: r.io/a/deployer, environment: [{value: r.io/a/env:1}]}
    rollingParams: {pre: {execNewPod: {command: [r.io/a/hook:1]}}, post: {tagImages: [{to: {kind: ImageStreamTag, name: "b:live"}}]}}
status: {details: {causes: [{imageTrigger: {from: {kind: DockerImage, name: r.io/a/b:0}}}]}}`, `
		spec.template.spec.containers[0].image = r.io/a/b:1 stock
		spec.triggers[1].imageChangeParams.from.name = b:2 tag
		spec.triggers[1].imageChangeParams.lastTriggeredImage = r.io/a/b@sha256:HEX
		spec.strategy.customParams.image = r.io/a/deployer
		spec.strategy.customParams.environment[0].value = r.io/a/env:1 found
		spec.strategy.rollingParams.pre.execNewPod.command[0] = r.io/a/hook:1 found
		spec.strategy.rollingParams.post.tagImages[0].to.name = b:live tag record
		status.details.causes[0].imageTrigger.from.name = r.io/a/b:0 record`},
	{"an encoded deployment config", "v1 ReplicationController", `
metadata: {annotations: {openshift.io/encoded-deployment-config: '{"spec":{"template":{"spec":{"containers":[{"image":"r.io/a/old"}]}}}}'}}
spec: {template: ` + oneContainer + `}`, `
		spec.template.spec.containers[0].image = r.io/a/b:1 stock
		metadata.annotations[openshift.io/encoded-deployment-config] > spec.template.spec.containers[0].image = r.io/a/old`},
	{"build config", "build.openshift.io/v1 BuildConfig", `
spec:
  strategy:
    sourceStrategy: {from: {kind: ImageStreamImage, namespace: a, name: "b@sha256:ab"}, env: [{value: r.io/a/tool:1}]}
    customStrategy: {from: {kind: DockerImage, name: r.io/a/second}}
  source: {images: [{from: {kind: ImageStreamTag, name: "assets:1"}}]}
  output: {to: {kind: ImageStreamTag, name: "out:latest"}}
  triggers: [{imageChange: {}}, {imageChange: {from: {kind: ImageStreamTag, name: "base:1"}, lastTriggeredImageID: "r.io/a/base@sha256:HEX"}}]
status: {imageChangeTriggers: [{from: {namespace: a, name: "base:2"}}]}`, `
		spec.strategy.sourceStrategy.from.name = b@sha256:ab in a image stock
		spec.strategy.sourceStrategy.env[0].value = r.io/a/tool:1 found
		spec.strategy.customStrategy.from.name = r.io/a/second
		spec.source.images[0].from.name = assets:1 tag
		spec.output.to.name = out:latest tag record
		spec.triggers[1].imageChange.from.name = base:1 tag
		spec.triggers[1].imageChange.lastTriggeredImageID = r.io/a/base@sha256:HEX found record
		status.imageChangeTriggers[0].from.name = base:2 in a tag`},
	{"a paused trigger holds the image that last fired it", "build.openshift.io/v1 BuildConfig", `
spec: {triggers: [{imageChange: {paused: true}}]}
status: {imageChangeTriggers: [{lastTriggeredImageID: "r.io/a/base@sha256:HEX"}]}`,
		`status.imageChangeTriggers[0].lastTriggeredImageID = r.io/a/base@sha256:HEX found`},
	{"a finished build holds its input and not its output", "build.openshift.io/v1 Build", `
spec:
  strategy: {dockerStrategy: {from: {kind: DockerImage, name: r.io/a/base}}}
  triggeredBy: [{imageChangeBuild: {imageID: r.io/a/base:0, fromRef: {kind: ImageStreamTag, name: "base:1"}}}]
status: {phase: Complete, outputDockerImageReference: r.io/a/out:1, output: {to: {imageDigest: "sha256:HEX"}}}`, `
		spec.strategy.dockerStrategy.from.name = r.io/a/base stock
		spec.triggeredBy[0].imageChangeBuild.imageID = r.io/a/base:0 found record
		spec.triggeredBy[0].imageChangeBuild.fromRef.name = base:1 tag record
		status.outputDockerImageReference = r.io/a/out:1 found record
		status.output.to.imageDigest = sha256:HEX found record`},
	{"dockerfile", "build.openshift.io/v1 BuildConfig", `
spec:
  strategy: {dockerStrategy: {buildArgs: [{name: GIVEN, value: r.io/a/given}]}}
  source:
    dockerfile: |
      # FROM r.io/a/comment:1
      ARG BASE="r.io/a/base" TAG=9
      ARG GIVEN
      from --platform=$BUILDPLATFORM \
        # between the lines
        ${BASE}:$TAG AS Tools
      FROM $GIVEN
      FROM r.io/a/runtime:${UNSET:-slim}
      FROM tools
      FROM scratch
      FROM -
      COPY --from=0 /a /b
      COPY --chown=1 --from=r.io/a/assets:1 /a /b
      RUN --mount=type=bind,from=r.io/a/cache:1,target=/c make`, `
		spec.source.dockerfile = r.io/a/base:9
		spec.source.dockerfile = r.io/a/given
		spec.strategy.dockerStrategy.buildArgs[0].value = r.io/a/given found
		spec.source.dockerfile = r.io/a/runtime:slim
		spec.source.dockerfile = r.io/a/assets:1
		spec.source.dockerfile = r.io/a/cache:1`},
	{"a backtick ends a line", "build.openshift.io/v1 Build", "spec: {source: {dockerfile: \"RUN echo `date`\\r\\nFROM r.io/a/b\"}}", `spec.source.dockerfile = r.io/a/b`},
	{"unless it is the escape", "build.openshift.io/v1 Build", "spec: {source: {dockerfile: \"# escape=`\\nFROM `\\n\\n r.io/a/b\"}}", `spec.source.dockerfile = r.io/a/b`},
	{"template", "template.openshift.io/v1 Template", `
parameters: [{name: TAG, value: "7"}, {name: NS, value: base}, {name: REQUIRED}, {name: SIDECAR, value: r.io/a/side:1}]
objects:
- {apiVersion: v1, kind: DeploymentConfig, spec: {
    template: {spec: {containers: [{image: "r.io/a/b:${TAG}"}, {image: "${REQUIRED}/a/c:1"}, {image: "${{SIDECAR}}"}]}},
    triggers: [{imageChangeParams: {from: {kind: ImageStreamTag, namespace: "${NS}", name: "db:${TAG}"}}},
               {imageChangeParams: {from: {kind: ImageStreamTag, namespace: "${REQUIRED}", name: "any:1"}}}]}}
- {apiVersion: v1, kind: ImageStream, spec: {tags: [{from: {kind: DockerImage, name: r.io/a/up:1}}, {from: {kind: ImageStreamTag, name: alias}}]}}
- {apiVersion: acme.example/v1, kind: Widget, metadata: {namespace: ops}, spec: {image: "w:${TAG}"}}`, `
		objects[0].spec.template.spec.containers[0].image = r.io/a/b:7
		objects[0].spec.template.spec.containers[1].image = a/c:1 found
		objects[0].spec.template.spec.containers[2].image = r.io/a/side:1
		objects[0].spec.triggers[0].imageChangeParams.from.name = db:7 in base tag
		objects[0].spec.triggers[1].imageChangeParams.from.name = any:1 tag
		objects[1].spec.tags[0].from.name = r.io/a/up:1
		objects[2].spec.image = w:7 in ops found mentioned`},
	{"template instance", "template.openshift.io/v1 TemplateInstance", `
spec: {template: {parameters: [{name: X, value: r.io/a/x:1}], objects: [{apiVersion: v1, kind: Pod, spec: {containers: [{image: r.io/a/b:1}]}}]}}`, `
		spec.template.objects[0].spec.containers[0].image = r.io/a/b:1
		spec.template.parameters[0].value = r.io/a/x:1 found`},
}

func TestWorkloadReferences(t *testing.T)  { checkReferences(t, workloadCases) }
func TestOpenShiftReferences(t *testing.T) { checkReferences(t, openShiftCases) }

func TestUserOfAReference(t *testing.T) {
	const pod, template = "spec: {containers: [{image: a}]}\n", "template: " + oneContainer
	const resolve = `metadata: {annotations: {alpha.image.policy.openshift.io/resolve-names: "*"}}`
	const build = "spec: {strategy: {customStrategy: {from: {name: a}}}}\n"
	for name, c := range map[string]struct {
		kind, body string
		origin     Origin
		phase      model.Phase
		resolves   bool
	}{
		"running pod":         {kind: "v1 Pod", body: pod + "status: {phase: Running}"},
		"pending pod":         {kind: "v1 Pod", body: pod + "status: {phase: Pending}"},
		"succeeded pod":       {kind: "v1 Pod", body: pod + "status: {phase: Succeeded}", phase: model.Finished},
		"failed pod":          {kind: "v1 Pod", body: pod + "status: {phase: Failed}", phase: model.Finished},
		"pod on a lost node":  {kind: "v1 Pod", body: pod + "status: {phase: Unknown}", phase: model.Lost},
		"pod in a manifest":   {kind: "v1 Pod", body: pod, origin: Origin{Source: "pod.yaml", Manifest: true}},
		"old replica set":     {kind: "apps/v1 ReplicaSet", body: "spec: {replicas: 0, " + template + "}", phase: model.Dormant},
		"default replicas":    {kind: "apps/v1 ReplicaSet", body: "spec: {" + template + "}"},
		"idle stateful set":   {kind: "apps/v1 StatefulSet", body: "spec: {replicas: 0, " + template + "}"},
		"suspended job":       {kind: "batch/v1 Job", body: "spec: {" + template + "}\nstatus: {conditions: [{type: Suspended, status: 'True'}]}"},
		"failed job":          {kind: "batch/v1 Job", body: "spec: {" + template + "}\nstatus: {conditions: [{type: Failed, status: 'True'}]}", phase: model.Dormant},
		"running build":       {kind: "build.openshift.io/v1 Build", body: build + "status: {phase: Running}"},
		"cancelled build":     {kind: "build.openshift.io/v1 Build", body: build + "status: {phase: Cancelled}", phase: model.Dormant},
		"resolves on object":  {kind: "apps/v1 Deployment", body: resolve + "\nspec: {" + template + "}", resolves: true},
		"resolves in cronjob": {kind: "batch/v1 CronJob", body: "spec: {jobTemplate: {spec: {template: {" + resolve + ", " + pod + "}}}}", resolves: true},
	} {
		t.Run(name, func(t *testing.T) {
			user := read(t, c.origin, object(c.kind, c.body)).References[0].User
			if user.Phase != c.phase || user.ResolveNames != c.resolves || user.Source != c.origin.Source {
				t.Errorf("user = %#v, want phase %d and ResolveNames %t", *user, c.phase, c.resolves)
			}
		})
	}
}

func TestOnlyTheReviewedClusterIsStock(t *testing.T) {
	deployment := object("extensions/v1beta1 Deployment", "spec: {template: "+oneContainer+"}")
	for _, origin := range []Origin{{}, {Source: "edge"}, {Source: "a.yaml", Manifest: true}} {
		if got := read(t, origin, deployment).References[0].Stock; got != (origin.Source == "") {
			t.Errorf("from %+v, Stock = %t", origin, got)
		}
	}
}
