package advice

import "github.com/prune-review/prune-review/internal/fault"

var storageRows = []row{
	adding(fault.StorageUnknown, "%s\nname it with --storage: a folder, s3://BUCKET/PREFIX or pod"),
	withSubject(fault.MostlyOrphans, "%s\nif you are sure that nothing needs them, pass --abort-over=%s"),
	replacing(fault.OrphansOverLimit, "the limit of ", "--abort-over="),
}
