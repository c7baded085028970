package integrated

import (
	"context"
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/history/store"
	"github.com/prune-review/prune-review/internal/session"
	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

// recordTime bounds what the record in the cluster adds to a run, even after ctrl-c.
const recordTime = 30 * time.Second

// record writes the run's summary in its journal and in the state namespace.
// The run's work is done by then, so a failure is only a warning.
func (run *Run) record(ctx context.Context, result model.Result, failure error) (warned []model.Event) {
	if run.journal == nil || run.journal.Err() != nil || run.Lock.Taken() {
		return nil
	}
	summary, err := run.journal.Conclude(result, failure)
	if err == nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTime)
		defer cancel()
		namespace := state.In(run.registry.Client, run.registry.StateNamespace)
		err = store.Store{Cluster: run.cluster, Namespace: &namespace}.Publish(ctx, summary)
	}
	if err == nil {
		return nil
	}
	return []model.Event{session.Warning(fmt.Errorf("other machines will not see this run in their history: %w", err))}
}
