package advice

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/leftovers/remove"
	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/model"
)

// table is applied from the top, and every row that matches adds to the message.
var table = slices.Concat(clientRows, sessionRows, storageRows, tagsRows, leftoversRows)

const grantRole = "grant the role that `prune-review rbac` prints"

var sessionRows = []row{
	withWord(fault.KindsUnread, "%s\nif a right is missing, "+grantRole+"; if a server is down, try later\n"+
		"or accept the risk: --skip-kind=%s, or --scan=workloads to read only what oc reads"),
	withWord(fault.PrunerUnread, "%s\n"+grantRole+", or check only the references with --skip-kind=%s"),
	replacing(fault.OverLimit, "the limit of ", "--abort-over="),
	adding(fault.OverLimit, "%s, then raise --abort-over or narrow it with --include"),
	adding(fault.OtherCluster, "%s, or choose it with --context"),
	replacing(fault.OtherContext, "context ", "--also-context="),
	replacing(fault.EmptyContext, "the context", "--also-context"),
	replacing(fault.EmptyInUse, "a path of users", "--in-use"),
	adding(fault.UnreadableInUse, "--in-use: %s"),

	adding(policy.ErrNoPruner, "--policy=cluster: %s\ncheck `oc get imagepruner cluster`, or give a --policy file"),
	adding(policy.ErrNoPinsFile, "%s: start again with --policy FILE"),
	adding(fault.RulesAmongPins, "%s; move the key to a file for --policy"),
	replacing(fault.PlanBySize, "a size limit", "--prune-over-size-limit"),
	adding(fault.PlanBySize, "%s\nto keep more, add a pin or --exclude"),
	adding(fault.PlanKeepsTags, "--keep-tags and --keep-tags-younger-than can keep nothing here: %s\nto keep more, add a pin or --exclude"),

	adding(fault.ForeignNamespace, "%s\nchoose another name with --state-namespace"),
	adding(journal.ErrCannotStart, "%s\nname a writable file with --journal"),
	replacing(fault.BadTokenFile, "the token file", "--registry-token-file"),
	withSubject(fault.NoPortForward, "%s\na port-forward failed too: %s"),
	withSubject(fault.NoRegistry, "%s\n%s: to prune only streams and Images, pass --prune-registry=false"),
	adding(fault.NoSpecRight, "%s: grant the role that `prune-review rbac --remove-tags` prints"),
	adding(fault.Unpausable, "%s\nleave out --pause-pushes"),
	adding(fault.PauseForbidden, "%s\ngrant the role that `prune-review rbac --pause-pushes` prints"),
	adding(fault.RestartForbidden, "%s\ngrant the role that `prune-review rbac --restart-registry` prints"),
}

var storageRows = []row{
	adding(fault.StorageUnknown, "%s\nname it with --storage: a folder, s3://BUCKET/PREFIX or pod"),
	withSubject(fault.MostlyOrphans, "%s\nif you are sure that nothing needs them, pass --abort-over=%s"),
	replacing(fault.OrphansOverLimit, "the limit of ", "--abort-over="),
}

var tagsRows = []row{
	withWord(fault.RequestsUnread, "%s\n"+grantRole+", or leave it out with --skip-kind=%s"),
	replacing(fault.PlatformWithList, "a platform", "--platform"),
	adding(fault.NoVariables, "%s, or give another --suffix"),
	replacing(fault.BadRef, "the ref", "--ref"),
	withSubject(fault.NoSuchRef, "%s, or choose another with --ref %s=REF"),
	adding(fault.RecordUnusable, "%s\nuse --predicted to read the refs instead"),
}

var leftoversRows = []row{
	adding(remove.ErrBackup, "%s\ngive --backup a new file in a folder that can be written"),
	nameOldSource,
}

// nameOldSource starts the message with the flag of the source that cannot be read.
func nameOldSource(err error, message string) string {
	failed, ok := errors.AsType[*upgrade.SourceError](err)
	if !ok {
		return message
	}
	cause := message[max(0, strings.Index(message, failed.Err.Error())):] // with its own advice
	if failed.Source == upgrade.Helm && errors.Is(err, model.ErrNotFound) {
		cause += ": give its namespace with -n"
	}
	return fmt.Sprintf("--old-%s %s: %s", failed.Source, failed.Name, cause)
}
