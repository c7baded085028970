package apply

import (
	"fmt"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

// These names have moved to the packages journal and pool.
type (
	Lock    = pool.Lock
	Log     = journal.Log
	Journal = journal.Writer
)

// These too.
var (
	ReadLog     = journal.Read
	ReadRemoved = journal.RemovedRevisions
)

// ReadLogs is journal.Unfinished or journal.All.
func ReadLogs(paths []string, cluster model.Cluster, unfinished bool) ([]*Log, error) {
	if unfinished {
		return journal.Unfinished(paths, cluster)
	}
	return journal.All(paths, cluster)
}

// OpenJournal is journal.Open.
func OpenJournal(path string, cluster model.Cluster) (*Journal, error) {
	w, err := journal.Open(path, cluster)
	if err != nil {
		return nil, fmt.Errorf("%w\nname a writable file with --journal", err)
	}
	return w, nil
}
