package extract

import "github.com/prune-review/prune-review/kube/internal/wire"

// The fields that are decoded, with their numbers in the API's .proto files.
// Those never change; a test compares them with the generated types.

var objectMeta = wire.Message(1, "metadata",
	wire.String(1, "name"), wire.String(3, "namespace"), wire.String(5, "uid"),
	wire.Time(8, "creationTimestamp"), wire.Time(9, "deletionTimestamp"), wire.Map(12, "annotations"),
	wire.Message(13, "ownerReferences", wire.String(1, "kind"), wire.String(3, "name"), wire.String(5, "apiVersion"), wire.Bool(6, "controller")).Repeated())

// MetadataSchema decodes only an object's metadata.
var MetadataSchema = wire.Schema{objectMeta}

// ImageSchema decodes an Image.
var ImageSchema = wire.Schema{
	objectMeta,
	wire.String(2, "dockerImageReference"),
	wire.Embedded(3, "dockerImageMetadata", wire.String(0, "Id"), wire.Int(0, "Size"), labelsField()),
	wire.Message(6, "dockerImageLayers", wire.String(1, "name"), wire.Int(2, "size")).Repeated(),
	wire.String(9, "dockerImageManifestMediaType"),
	wire.Message(11, "dockerImageManifests", wire.String(1, "digest"), wire.Int(3, "manifestSize"),
		wire.String(4, "architecture"), wire.String(5, "os"), wire.String(6, "variant")).Repeated(),
}

// StreamSchema decodes an ImageStream.
var StreamSchema = wire.Schema{
	objectMeta,
	wire.Message(2, "spec",
		wire.String(1, "dockerImageRepository"),
		wire.Message(2, "tags",
			wire.String(1, "name"),
			wire.Message(3, "from", wire.String(1, "kind"), wire.String(2, "namespace"), wire.String(3, "name")),
			wire.Bool(4, "reference"),
			wire.Message(6, "importPolicy", wire.Bool(2, "scheduled"))).Repeated(),
		wire.Message(3, "lookupPolicy", wire.Bool(3, "local"))),
	wire.Message(3, "status",
		wire.String(1, "dockerImageRepository"),
		wire.Message(2, "tags",
			wire.String(1, "tag"),
			wire.Message(2, "items", wire.Time(1, "created"), wire.String(2, "dockerImageReference"),
				wire.String(3, "image"), wire.Int(4, "generation")).Repeated()).Repeated(),
		wire.String(3, "publicDockerImageRepository")),
}

var (
	containerFields = wire.Schema{
		wire.String(2, "image"), wire.String(3, "command").Repeated(), wire.String(4, "args").Repeated(),
		wire.Message(7, "env", wire.String(1, "name"), wire.String(2, "value")).Repeated(),
	}
	podSpecField = wire.Message(2, "spec",
		wire.Message(1, "volumes", wire.Inline(2, wire.Message(30, "image", wire.String(1, "reference")))).Repeated(),
		wire.Message(2, "containers", containerFields...).Repeated(),
		wire.Message(20, "initContainers", containerFields...).Repeated(),
		wire.Message(34, "ephemeralContainers", wire.Inline(1, containerFields...)).Repeated())
	containerStatusFields = wire.Schema{
		wire.String(6, "image"), wire.String(7, "imageID"),
		wire.Message(12, "volumeMounts", wire.Message(5, "volumeStatus", wire.Message(1, "image", wire.String(1, "imageRef")))).Repeated(),
	}

	podSchema = wire.Schema{objectMeta, podSpecField, wire.Message(3, "status",
		wire.String(1, "phase"),
		wire.Message(8, "containerStatuses", containerStatusFields...).Repeated(),
		wire.Message(10, "initContainerStatuses", containerStatusFields...).Repeated(),
		wire.Message(13, "ephemeralContainerStatuses", containerStatusFields...).Repeated())}
	replicatedSchema  = wire.Schema{objectMeta, wire.Message(2, "spec", wire.Int(1, "replicas"), templateField(3))}
	daemonSetSchema   = wire.Schema{objectMeta, wire.Message(2, "spec", templateField(2))}
	podTemplateSchema = wire.Schema{objectMeta, templateField(2)}
	revisionSchema    = wire.Schema{objectMeta, wire.Embedded(2, "data")}

	jobSpecField = wire.Message(2, "spec", templateField(6), wire.Bool(10, "suspend"))
	jobSchema    = wire.Schema{objectMeta, jobSpecField, wire.Message(3, "status",
		wire.Message(1, "conditions", wire.String(1, "type"), wire.String(2, "status"), wire.Time(4, "lastTransitionTime")).Repeated())}
	cronJobSchema = wire.Schema{
		objectMeta,
		wire.Message(2, "spec", wire.Bool(4, "suspend"), wire.Message(5, "jobTemplate", objectMeta, jobSpecField)),
		wire.Message(3, "status", wire.Message(1, "active", wire.String(3, "name")).Repeated(),
			wire.Time(4, "lastScheduleTime"), wire.Time(5, "lastSuccessfulTime")),
	}
)

func templateField(number int) wire.Field {
	return wire.Message(number, "template", objectMeta, podSpecField)
}
