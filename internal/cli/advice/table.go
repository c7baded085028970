package advice

import (
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/leftovers/remove"
	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/model"
)

// table is applied from the top, and every row that matches adds to the message.
var table = append(clientRows, []row{
	{Cause: policy.ErrNoPruner, Text: "--policy=cluster: %s\ncheck `oc get imagepruner cluster`, or give a --policy file"},
	{Cause: policy.ErrNoPinsFile, Text: "%s: start again with --policy FILE"},

	{Cause: remove.ErrBackup, Text: "%s\ngive --backup a new file in a folder that can be written"},
	typed(func(e *upgrade.SourceError, _ string) string {
		message := fmt.Sprintf("--old-%s %s: %v", e.Source, e.Name, e.Err)
		if e.Source == upgrade.Helm && errors.Is(e.Err, model.ErrNotFound) {
			message += ": give its namespace with -n"
		}
		return message
	}),
}...)
