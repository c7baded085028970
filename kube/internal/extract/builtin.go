package extract

import (
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

var builtinKinds = []Kind{
	{Name: "Pod", Plural: "pods", Stock: true, Schema: podSchema, read: pod, phase: podPhase},
	{Name: "ReplicationController", Plural: "replicationcontrollers", Stock: true, Schema: replicatedSchema, phase: scaledPhase,
		read: all(workload, annotation("openshift.io/encoded-deployment-config", jsonDocument(deploymentConfig)))},
	{Group: "apps", Name: "ReplicaSet", Plural: "replicasets", Stock: true, Schema: replicatedSchema, read: workload, phase: scaledPhase},
	{Group: "apps", Name: "Deployment", Plural: "deployments", Stock: true, Schema: replicatedSchema, read: workload},
	{Group: "apps", Name: "StatefulSet", Plural: "statefulsets", Stock: true, Schema: replicatedSchema, read: workload},
	{Group: "apps", Name: "DaemonSet", Plural: "daemonsets", Stock: true, Schema: daemonSetSchema, read: workload},
	{Group: "batch", Name: "Job", Plural: "jobs", Stock: true, Schema: jobSchema, read: job, phase: jobPhase},
	{Group: "batch", Name: "CronJob", Plural: "cronjobs", Stock: true, Schema: cronJobSchema,
		read: all(at("spec.jobTemplate", resolveNames, workload), prunerCronJob)},
	{Group: "apps.openshift.io", Name: "DeploymentConfig", Plural: "deploymentconfigs", Stock: true, read: deploymentConfig},
	{Group: "build.openshift.io", Name: "BuildConfig", Plural: "buildconfigs", Stock: true, read: buildConfig},
	{Group: "build.openshift.io", Name: "Build", Plural: "builds", Stock: true, read: build, phase: buildPhase},
	{Name: "LimitRange", Plural: "limitranges", Stock: true, read: limitRange},

	{Name: "PodTemplate", Plural: "podtemplates", Schema: podTemplateSchema, read: at("template", podTemplate), phase: dormant},
	// Controllers other than the built-in ones store other shapes.
	{Group: "apps", Name: "ControllerRevision", Plural: "controllerrevisions", Schema: revisionSchema, phase: dormant,
		read: at("data", searchRest(at("**.template", podTemplate)))},
	{Group: "template.openshift.io", Name: "Template", Plural: "templates", read: template, phase: dormant},
	{Group: "template.openshift.io", Name: "TemplateInstance", Plural: "templateinstances", read: at("spec.template", template), phase: dormant},
	// status.images is left out: it is the node's cache.
	{Name: "Node", Plural: "nodes", Schema: MetadataSchema, read: all(
		annotation("machineconfiguration.openshift.io/currentImage", pullSpec),
		annotation("machineconfiguration.openshift.io/desiredImage", pullSpec))},
	{Name: "ConfigMap", Plural: "configmaps", searched: true, read: all(at("data.IMAGES", pullerList), at("data.KIP_IMAGE", pullSpec), helmConfigMap)},
	{Name: "Secret", Plural: "secrets", read: helmSecret},
}

var (
	anyObject = all(resolveNames, annotation("image.openshift.io/triggers", jsonDocument(at("*.from", objectReference))))

	container = all(at("image", pullSpec), commandLine)
	podSpec   = all(
		at("containers|initContainers[]", at("image", stock(pullSpec)), commandLine),
		at("ephemeralContainers[]", container),
		at("volumes[].image.reference", pullSpec))
	podTemplate = all(resolveNames, at("metadata.annotations.*", mention(injectedImage)), at("spec", podSpec))
	workload    = at("spec.template", podTemplate)

	pod = all(at("spec", podSpec), at("status.containerStatuses|initContainerStatuses|ephemeralContainerStatuses[]",
		at("imageID", imageID),
		at("image", found), // any name that the node has for it, or a bare ID
		at("volumeMounts[].volumeStatus.image.imageRef", imageID)))

	deploymentConfig = all(workload,
		at("spec.triggers[].imageChangeParams", at("from", objectReference), at("lastTriggeredImage", pullSpec)),
		at("spec.strategy.customParams", container, at("environment[].value", found)),
		at("spec.strategy.recreateParams|rollingParams.pre|mid|post", at("execNewPod", commandLine), at("tagImages[].to", record(objectReference))),
		at("status.details.causes[].imageTrigger.from", record(objectReference)))

	buildSpec = at("spec",
		at("strategy", strategyImage, at("*.env|buildArgs[].value", found), at("jenkinsPipelineStrategy.jenkinsfile", found)),
		at("source.images[].from", objectReference),
		dockerfile,
		at("postCommit", commandLine),
		at("output.to", record(objectReference)))
	buildConfig      = all(buildSpec, eachBuildTrigger(at("from", objectReference)), lastTriggered)
	lastTriggeredIDs = eachBuildTrigger(at("lastTriggeredImageID", found))
	build            = all(buildSpec, record(
		at("spec.triggeredBy[].imageChangeBuild", at("imageID", found), at("fromRef", objectReference)),
		at("status", at("outputDockerImageReference", found), at("output.to.imageDigest", found))))

	commandStrings = all(at("command|args|script", found), at("env[].value", found), at("env", mention(joinParts)))
)

// commandLine reads a container's command, in which $(NAME) stands for a variable of its env.
func commandLine(c cursor, container wire.Value) {
	c.env = container.Get("env")
	if c.ranOnce {
		c.strength = model.Record
	}
	commandStrings(c, container)
}

// job holds its own images for as long as it exists, as in oc. What it scanned,
// signed or copied is a record once it has ended.
func job(c cursor, object wire.Value) {
	c.ranOnce = jobPhase(object) == model.Dormant
	workload(c, object)
}

func eachBuildTrigger(read reader) reader {
	return all(at("spec.triggers[].imageChange", read), at("status.imageChangeTriggers[]", read))
}

// lastTriggered reads history, unless a trigger is paused: builds then start
// from the image that last fired it.
func lastTriggered(c cursor, config wire.Value) {
	read := record(lastTriggeredIDs)
	for trigger := range config.Get("spec", "triggers").Children() {
		if trigger.Get("imageChange", "paused").Bool() {
			read = lastTriggeredIDs
		}
	}
	read(c, config)
}

func resolveNames(c cursor, object wire.Value) {
	if object.Get("metadata", "annotations", "alpha.image.policy.openshift.io/resolve-names").Is("*") {
		c.user.ResolveNames = true
	}
}

// strategyImage reads every strategy's image, of which oc reads only the first.
func strategyImage(c cursor, strategies wire.Value) {
	for _, name := range []string{"sourceStrategy", "dockerStrategy", "customStrategy"} {
		if strategy := strategies.Get(name); strategy.Exists() {
			stock(objectReference)(c, strategy.Get("from"))
			c.ocReads = false
		}
	}
}
