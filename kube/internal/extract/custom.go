package extract

import (
	"github.com/prune-review/prune-review/kube/internal/wire"
)

// customKind is a row for some kinds of one group, at any version. What read
// finds is in use, and every other string is searched for mentions.
type customKind struct {
	group, names string
	read         reader
	isRecord     func(wire.Value) bool
	gather       func(wire.Value, *parameters)
	// complete is set when the other strings are no users of images.
	complete bool
}

var customKinds = []customKind{
	{group: "che.eclipse.org", names: "KubernetesImagePuller",
		read: at("spec", at("images", pullerList), at("imagePullerImage", pullSpec), at("configMapName", pullerConfigMap))},

	{group: "tekton.dev", names: "Task ClusterTask Pipeline", read: tekton, gather: pipelineParameters},
	{group: "tekton.dev", names: "StepAction", read: all(at("spec", container), tekton), gather: pipelineParameters},
	{group: "tekton.dev", names: "TaskRun PipelineRun CustomRun Run", read: tekton, gather: pipelineParameters, isRecord: hasEnded},
	{group: "shipwright.io", names: "BuildRun", isRecord: hasEnded},

	{group: "serving.knative.dev", names: "Service Configuration", read: workload},
	{group: "serving.knative.dev", names: "Revision",
		read: all(at("spec", podSpec), at("status.containerStatuses|initContainerStatuses[].imageDigest", pullSpec))},

	{group: "argoproj.io", names: "Rollout Experiment AnalysisTemplate ClusterAnalysisTemplate", read: anyPodTemplate},
	{group: "argoproj.io", names: "AnalysisRun", read: anyPodTemplate, isRecord: inPhase("Successful", "Failed", "Error", "Inconclusive")},
	{group: "argoproj.io", names: "WorkflowTemplate ClusterWorkflowTemplate CronWorkflow", read: argoWorkflow, gather: pipelineParameters},
	{group: "argoproj.io", names: "Workflow", read: argoWorkflow, gather: pipelineParameters, isRecord: inPhase("Succeeded", "Failed", "Error")},

	{group: "kubevirt.io", names: "VirtualMachine VirtualMachineInstance VirtualMachineInstanceReplicaSet", read: virtualMachine},
	{group: "pool.kubevirt.io", names: "VirtualMachinePool", read: virtualMachine},
	{group: "cdi.kubevirt.io", names: "DataVolume VolumeImportSource DataImportCron",
		read: all(virtualMachine, at("status.currentImports[].Digest", found))},

	{group: "operators.coreos.com", names: "CatalogSource", read: at("spec.image", pullSpec)},
	{group: "operators.coreos.com", names: "ClusterServiceVersion",
		read: all(at("spec.install.spec.deployments[]", workload), at("spec.relatedImages[].image", pullSpec), annotation("containerImage", likely))},
	{group: "operators.coreos.com", names: "InstallPlan", read: at("status.bundleLookups[].path", pullSpec)},

	{group: "serving.kserve.io", names: "InferenceService ServingRuntime ClusterServingRuntime ClusterStorageContainer LLMInferenceService LLMInferenceServiceConfig",
		read: at("spec.**", podSpec, at("predictor|explainer.*", container), at("container", container), at("storageUri|uri", found))},
	{group: "kubeflow.org", names: "Notebook", read: all(workload, workbenchImage)},
	{group: "workspace.devfile.io", names: "DevWorkspace DevWorkspaceTemplate",
		read: at("spec.**.components[]", at("container", container), at("image.imageName", likely), at("kubernetes|openshift.inlined", found))},
	{group: "keda.sh", names: "ScaledJob", read: anyPodTemplate},

	{group: "machineconfiguration.openshift.io", names: "MachineConfig", read: at("spec.osImageURL|baseOSExtensionsContainerImage", pullSpec)},
	// Until the first build, the tag that it pushes to does not exist.
	{group: "machineconfiguration.openshift.io", names: "MachineOSConfig MachineOSBuild", read: at("spec|status.**",
		at("renderedImagePushSpec|renderedImagePushspec", found),
		at("currentImagePullSpec|currentImagePullspec|digestedImagePushSpec|finalImagePullspec", pullSpec))},
	{group: "machineconfiguration.openshift.io", names: "PinnedImageSet", read: at("spec.pinnedImages[].name", pullSpec)},
	{group: "machineconfiguration.openshift.io", names: "MachineConfigNode", read: at("spec|status.configImage.currentImage|desiredImage", pullSpec)},

	{group: "operator.openshift.io", names: "ImageContentSourcePolicy", read: at("spec.repositoryDigestMirrors[]", mirror(byDigest)), complete: true},
	{group: "config.openshift.io", names: "ImageContentPolicy", read: at("spec.repositoryDigestMirrors[]", mirror(byDigest)), complete: true},
	{group: "config.openshift.io", names: "ImageDigestMirrorSet", read: at("spec.imageDigestMirrors[]", mirror(byDigest)), complete: true},
	{group: "config.openshift.io", names: "ImageTagMirrorSet", read: at("spec.imageTagMirrors[]", mirror(byTag)), complete: true},
	{group: PrunerGroup, names: PrunerKind, read: imagePruner, complete: true},

	// Only those in templates and files come here. A cluster's own are read as streams and images.
	{group: "image.openshift.io", names: "ImageStream", read: at("spec.tags[].from", tagSource), complete: true},
	{group: "image.openshift.io", names: "Image", complete: true},
}

var (
	anyPodTemplate = at("spec.**.template", podTemplate)

	// Specs nest in pipelines and runs, and are copied into a run's status.
	tekton = at("spec|status.**",
		at("steps|sidecars[]", container, at("imageID", imageID)),
		at("stepTemplate", container),
		at("volumes[].image.reference", pullSpec),
		at("taskRef|pipelineRef|ref", tektonBundle),
		at("params[].value|default", found))

	argoWorkflow = at("spec|status.**",
		at("container|script", container, at("source", found)),
		at("containers|initContainers|sidecars[]", container),
		at("volumes[].image.reference", pullSpec),
		at("podSpecPatch", found),
		at("resource.manifest", found),
		at("parameters[].value|default", found))

	virtualMachine = at("spec.**",
		at("containerDisk.image", pullSpec),
		at("kernelBoot.container.image", pullSpec),
		at("source.registry", at("url", found), at("imageStream", diskStream)))
)
