package extract

import "testing"

var pipelineCases = []referenceCase{
	{"task", "tekton.dev/v1 Task", `
metadata: {namespace: ci}
spec:
  description: like r.io/a/doc:1
  params: [{name: tag, default: "3"}, {name: required}, {name: obj, default: {repo: tool}}]
  stepTemplate: {image: r.io/a/default}
  sidecars: [{image: "r.io/$(context.taskRun.namespace)/side"}]
  volumes: [{image: {reference: r.io/a/data}}]
  steps:
  - {image: "r.io/a/b:$(params.tag)", script: "skopeo copy docker://r.io/a/c:$(params['tag']) dir:"}
  - {image: "$(params.required)"}
  - {image: "r.io/a/$(params.obj.repo)"}
  - {ref: {resolver: bundles, params: [{name: bundle, value: r.io/a/bundle}, {name: name, value: lint}]}}`, `
		spec.description = r.io/a/doc:1 found mentioned
		spec.stepTemplate.image = r.io/a/default
		spec.sidecars[0].image = r.io/ci/side
		spec.volumes[0].image.reference = r.io/a/data
		spec.steps[0].image = r.io/a/b:3
		spec.steps[0].script = r.io/a/c:3 found
		spec.steps[2].image = r.io/a/tool
		spec.steps[3].ref.params[0].value = r.io/a/bundle`},
	{"a parameter passed on under its own name", "tekton.dev/v1 Pipeline", `
spec:
  params: [{name: tag, default: one}]
  finally:
  - {params: [{name: tag, value: $(params.tag)}], taskSpec: {params: [{name: tag, default: two}], steps: [{image: "r.io/a/b:$(params.tag)"}]}}
  tasks: [{taskRef: {bundle: r.io/a/old-bundle}}, {pipelineSpec: {tasks: [{taskSpec: {steps: [{image: r.io/a/nested}]}}]}}]`, `
		spec.finally[0].taskSpec.steps[0].image = r.io/a/b:one found
		spec.finally[0].taskSpec.steps[0].image = r.io/a/b:two found
		spec.tasks[0].taskRef.bundle = r.io/a/old-bundle
		spec.tasks[1].pipelineSpec.tasks[0].taskSpec.steps[0].image = r.io/a/nested`},
	{"step action", "tekton.dev/v1beta1 StepAction", `spec: {image: r.io/a/b}`, `spec.image = r.io/a/b`},
	{"running task run", "tekton.dev/v1 TaskRun", `
spec: {params: [{name: from, value: [r.io/a/in:1]}]}
status: {conditions: [{type: Succeeded, status: Unknown}], taskSpec: {steps: [{image: r.io/a/b}]}, steps: [{imageID: "r.io/a/b@sha256:HEX"}]}`, `
		spec.params[0].value[0] = r.io/a/in:1 found
		status.taskSpec.steps[0].image = r.io/a/b
		status.steps[0].imageID = r.io/a/b@sha256:HEX id`},
	{"failed pipeline run", "tekton.dev/v1 PipelineRun", `
spec: {pipelineSpec: {tasks: [{taskSpec: {steps: [{image: r.io/a/b}]}}]}}
status: {conditions: [{type: Succeeded, status: "False"}], results: [{value: "sha256:HEX"}]}`, `
		spec.pipelineSpec.tasks[0].taskSpec.steps[0].image = r.io/a/b record
		status.results[0].value = sha256:HEX found record`},
	{"cron workflow", "argoproj.io/v1alpha1 CronWorkflow", `
spec:
  workflowSpec:
    arguments: {parameters: [{name: v, value: "2"}]}
    podSpecPatch: '{"containers":[{"image":"r.io/a/patch:1"}]}'
    templateDefaults: {script: {image: r.io/a/script}}
    templates:
    - {container: {image: "r.io/a/b:{{ workflow.parameters.v }}"}, sidecars: [{image: r.io/a/side}], initContainers: [{image: "{{item}}"}]}
    - {containerSet: {containers: [{image: r.io/a/set}]}, resource: {manifest: "image: r.io/a/res:{{ inputs.parameters.v }}"}}`, `
		spec.workflowSpec.podSpecPatch = r.io/a/patch:1 found
		spec.workflowSpec.templateDefaults.script.image = r.io/a/script
		spec.workflowSpec.templates[0].container.image = r.io/a/b:2
		spec.workflowSpec.templates[0].sidecars[0].image = r.io/a/side
		spec.workflowSpec.templates[1].containerSet.containers[0].image = r.io/a/set
		spec.workflowSpec.templates[1].resource.manifest = r.io/a/res:2 found`},
	{"running workflow", "argoproj.io/v1alpha1 Workflow", `status: {phase: Running, storedTemplates: {x: {container: {image: r.io/a/b}}}}`,
		`status.storedTemplates.x.container.image = r.io/a/b`},
	{"finished workflow", "argoproj.io/v1alpha1 Workflow", `status: {phase: Succeeded, storedTemplates: {x: {container: {image: r.io/a/b}}}}`,
		`status.storedTemplates.x.container.image = r.io/a/b record`},
}

var operatorCases = []referenceCase{
	{"image puller", "che.eclipse.org/v1alpha1 KubernetesImagePuller", `spec: {images: "a=r.io/a/b:1;c=c:2", imagePullerImage: r.io/a/kip}`, `
		spec.images = r.io/a/b:1
		spec.images = c:2
		spec.imagePullerImage = r.io/a/kip`},
	{"knative service", "serving.knative.dev/v1 Service", `spec: {template: ` + oneContainer + `}`, `spec.template.spec.containers[0].image = r.io/a/b:1`},
	{"knative revision", "serving.knative.dev/v1 Revision", "spec: {containers: [{image: b}]}\nstatus: {containerStatuses: [{imageDigest: 'r.io/a/b@sha256:HEX'}]}", `
		spec.containers[0].image = b
		status.containerStatuses[0].imageDigest = r.io/a/b@sha256:HEX`},
	{"experiment", "argoproj.io/v1alpha1 Experiment", `spec: {templates: [{template: ` + oneContainer + `}]}`,
		`spec.templates[0].template.spec.containers[0].image = r.io/a/b:1`},
	{"analysis", "argoproj.io/v1alpha1 AnalysisTemplate", `spec: {metrics: [{provider: {job: {spec: {template: ` + oneContainer + `}}}}]}`,
		`spec.metrics[0].provider.job.spec.template.spec.containers[0].image = r.io/a/b:1`},
	{"scaled job", "keda.sh/v1alpha1 ScaledJob", `spec: {jobTargetRef: {template: ` + oneContainer + `}}`,
		`spec.jobTargetRef.template.spec.containers[0].image = r.io/a/b:1`},
	{"virtual machine", "kubevirt.io/v1 VirtualMachine", `
spec:
  dataVolumeTemplates: [{spec: {source: {registry: {url: "docker://r.io/a/golden"}}}}]
  template: {spec: {volumes: [{containerDisk: {image: r.io/a/disk}}], domain: {firmware: {kernelBoot: {container: {image: r.io/a/kernel}}}}}}`, `
		spec.dataVolumeTemplates[0].spec.source.registry.url = r.io/a/golden found
		spec.template.spec.volumes[0].containerDisk.image = r.io/a/disk
		spec.template.spec.domain.firmware.kernelBoot.container.image = r.io/a/kernel`},
	{"import cron with no tag", "cdi.kubevirt.io/v1beta1 DataImportCron",
		"spec: {template: {spec: {source: {registry: {imageStream: rhel}}}}}\nstatus: {currentImports: [{Digest: 'sha256:HEX'}]}", `
		spec.template.spec.source.registry.imageStream = rhel every-tag
		status.currentImports[0].Digest = sha256:HEX found`},
	{"data volume", "cdi.kubevirt.io/v1beta1 DataVolume", `spec: {source: {registry: {imageStream: "rhel:9"}}}`, `spec.source.registry.imageStream = rhel:9 tag`},
	{"catalog", "operators.coreos.com/v1alpha1 CatalogSource", `spec: {image: r.io/a/b}`, `spec.image = r.io/a/b`},
	{"install plan", "operators.coreos.com/v1alpha1 InstallPlan", `status: {bundleLookups: [{path: r.io/a/b}]}`, `status.bundleLookups[0].path = r.io/a/b`},
	{"service version", "operators.coreos.com/v1alpha1 ClusterServiceVersion", `
metadata: {annotations: {containerImage: r.io/a/op}}
spec: {relatedImages: [{image: r.io/a/rel}], install: {spec: {deployments: [{spec: {template: ` + oneContainer + `}}]}}}`, `
		metadata.annotations.containerImage = r.io/a/op found
		spec.relatedImages[0].image = r.io/a/rel
		spec.install.spec.deployments[0].spec.template.spec.containers[0].image = r.io/a/b:1`},
	{"inference service", "serving.kserve.io/v1beta1 InferenceService", `
spec:
  predictor: {model: {image: r.io/a/server, storageUri: "oci://r.io/a/model:1"}, storageUris: [{uri: "oci+native://r.io/a/lora"}, {uri: "s3://bucket/x"}]}
  transformer: {containers: [{image: r.io/a/pre}]}`, `
		spec.predictor.model.image = r.io/a/server
		spec.predictor.model.storageUri = r.io/a/model:1 found
		spec.predictor.storageUris[0].uri = r.io/a/lora found
		spec.transformer.containers[0].image = r.io/a/pre`},
	{"notebook", "kubeflow.org/v1 Notebook",
		`metadata: {annotations: {notebooks.opendatahub.io/last-image-selection: "lab:1", opendatahub.io/workbench-image-namespace: ai}}`,
		`metadata.annotations[notebooks.opendatahub.io/last-image-selection] = lab:1 in ai tag`},
	{"notebook in the controller's namespace", "kubeflow.org/v1 Notebook", `metadata: {annotations: {notebooks.opendatahub.io/last-image-selection: "lab:1"}}`, `
		metadata.annotations[notebooks.opendatahub.io/last-image-selection] = redhat-ods-applications/lab:1 found
		metadata.annotations[notebooks.opendatahub.io/last-image-selection] = opendatahub/lab:1 found
		metadata.annotations[notebooks.opendatahub.io/last-image-selection] = lab:1 found mentioned`},
	{"dev workspace", "workspace.devfile.io/v1alpha2 DevWorkspace", `
spec:
  template: {components: [{image: {imageName: built}}, {openshift: {inlined: "image: r.io/a/db:1"}}]}
  contributions: [{components: [{plugin: {components: [{container: {image: r.io/a/ide}}]}}]}]`, `
		spec.template.components[0].image.imageName = built found
		spec.template.components[1].openshift.inlined = r.io/a/db:1 found
		spec.contributions[0].components[0].plugin.components[0].container.image = r.io/a/ide`},
	{"machine config", "machineconfiguration.openshift.io/v1 MachineConfig", `spec: {osImageURL: r.io/a/os, baseOSExtensionsContainerImage: ""}`,
		`spec.osImageURL = r.io/a/os`},
	{"OS config", "machineconfiguration.openshift.io/v1 MachineOSConfig",
		"spec: {renderedImagePushSpec: r.io/a/os:1}\nstatus: {currentImagePullSpec: 'r.io/a/os@sha256:HEX'}", `
		spec.renderedImagePushSpec = r.io/a/os:1 found
		status.currentImagePullSpec = r.io/a/os@sha256:HEX`},
	{"pinned images", "machineconfiguration.openshift.io/v1 PinnedImageSet", `spec: {pinnedImages: [{name: r.io/a/b}]}`, `spec.pinnedImages[0].name = r.io/a/b`},
	{"node's OS", "machineconfiguration.openshift.io/v1 MachineConfigNode", `status: {configImage: {currentImage: r.io/a/os}}`, `status.configImage.currentImage = r.io/a/os`},
}

var unknownCases = []referenceCase{
	{"any string, key or annotation", "acme.example/v1 Widget", `
metadata:
  creationTimestamp: "2026-01-02T03:04:05Z"
  labels: {app.kubernetes.io/name: w}
  annotations: {note: "see r.io/a/note:1", kubectl.kubernetes.io/last-applied-configuration: '{"x":"r.io/a/stale:1"}'}
  managedFields: [{manager: r.io/a/manager:1}]
spec: {deep: [[{source: "oci://r.io/a/b@sha256:HEX"}]], again: "r.io/a/b@sha256:HEX", sizes: {r.io/a/key:1: 3}, home: "https://acme.example/a/b"}`, `
		metadata.annotations.note = r.io/a/note:1 found mentioned
		spec.again = r.io/a/b@sha256:HEX found mentioned
		spec.sizes[r.io/a/key:1] = r.io/a/key:1 found mentioned`},
	{"object references", "acme.example/v1 Widget",
		`spec: {a: {kind: ImageStreamTag, name: "b:1", namespace: ns}, b: {kind: ImageStreamImage, name: "b@sha256:ab"}, c: {kind: Service, name: b}}`, `
		spec.a.name = b:1 in ns tag mentioned
		spec.b.name = b@sha256:ab image mentioned`},
	{"parts under sibling keys", "acme.example/v1 Widget", `
spec:
  a: {repository: r.io/a/one, tag: 1.5}
  b: {registry: r.io, repository: a/two, digest: "sha256:HEX"}
  c: {proxy_image: r.io/a/three, proxy_image_version: v3}
  d: {name: old, newName: r.io/a/four, newTag: v4}
  e: {name: component, version: "5"}`, `
		spec.a.repository = r.io/a/one:1.5 found mentioned
		spec.b.repository = a/two@sha256:HEX found mentioned
		spec.b.repository = r.io/a/two@sha256:HEX found mentioned
		spec.b.digest = sha256:HEX found mentioned
		spec.c.proxy_image = r.io/a/three:v3 found mentioned
		spec.c.proxy_image = r.io/a/three found mentioned
		spec.d.newName = r.io/a/four:v4 found mentioned
		spec.d.name = old:v4 found mentioned`},
	{"a chart's parameters and values", "argoproj.io/v1alpha1 Application", `
spec:
  parameters: [{name: image.repository, value: r.io/a/one}, {name: image.tag, value: v1}]
  values: "image:\n  repository: r.io/a/two\n  tag: v2\n"
  otherValues: "{{ not yaml"`, `
		spec.parameters[0].value = r.io/a/one:v1 found mentioned
		spec.values = r.io/a/two found mentioned
		spec.values > image.repository = r.io/a/two:v2 found mentioned`},
	{"bare names only under image keys", "acme.example/v1 Widget", `spec: {image: api, sidecarImages: [shop/proxy], owner: shop, imagePullPolicy: always}`, `
		spec.image = api found mentioned
		spec.sidecarImages[0] = shop/proxy found mentioned`},
	{"scanner's report", "aquasecurity.github.io/v1alpha1 VulnerabilityReport",
		`report: {artifact: {repository: a/b, tag: "1"}, findings: ["openssl:3.0"]}`, `report.artifact.repository = a/b:1 found record`},
	{"policy report", "wgpolicyk8s.io/v1alpha2 PolicyReport", `results: [{message: "r.io/a/b:1 is unsigned"}]`, `results[0].message = r.io/a/b:1 found record`},
	{"constraint", "constraints.gatekeeper.sh/v1beta1 AllowedRepos", "spec: {exempt: r.io/a/b:1}\nstatus: {violations: [{message: r.io/a/c:1}]}", `
		spec.exempt = r.io/a/b:1 found mentioned
		status.violations[0].message = r.io/a/c:1 found record`},
	{"a mirror set is no user", "config.openshift.io/v1 ImageTagMirrorSet", `spec: {imageTagMirrors: [{source: q.io/x/y, mirrors: [r.io/a/b]}]}`, ``},
}

func TestPipelineReferences(t *testing.T) { checkReferences(t, pipelineCases) }
func TestOperatorReferences(t *testing.T) { checkReferences(t, operatorCases) }
func TestUnknownReferences(t *testing.T)  { checkReferences(t, unknownCases) }
