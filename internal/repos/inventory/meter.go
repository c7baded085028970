package inventory

import (
	"sync"

	"github.com/prune-review/prune-review/model"
)

// meter reports the progress of one phase, as the reading of a kind does.
type meter struct {
	mu       sync.Mutex
	progress func(model.KindStatus)
	status   model.KindStatus
}

func newMeter(progress func(model.KindStatus), what string, total int) *meter {
	return &meter{progress: progress, status: model.KindStatus{Resource: what, State: model.KindReading, Total: total}}
}

func (m *meter) add() {
	const every = 50
	m.mu.Lock()
	defer m.mu.Unlock()
	m.status.Objects++
	if m.status.Objects == m.status.Total {
		m.status.State = model.KindRead
	}
	if m.progress != nil && (m.status.Objects%every == 1 || m.status.State == model.KindRead) {
		m.progress(m.status)
	}
}
