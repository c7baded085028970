package images

import (
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// registryCheck is the outcome of Config.CheckRegistry. It is nil where none was started.
type registryCheck struct {
	done bool
	err  error
}

func (c *registryCheck) failed() bool { return c != nil && c.err != nil }

func (r *reviewer) checkRegistry() {
	if r.config.CheckRegistry == nil {
		return
	}
	check, snapshot := &registryCheck{}, r.review.Snapshot()
	r.registry = check
	r.app.Background(func() screen.Update {
		err := r.config.CheckRegistry(r.app.Context, snapshot)
		return func() { *check = registryCheck{true, err} }
	})
}

func (c *registryCheck) status() layout.Span {
	switch {
	case c == nil:
		return layout.Span{}
	case !c.done:
		return layout.Faint.Of("checking the registry…")
	case c.err != nil:
		return layout.Danger.Of("registry failed")
	}
	return layout.Faint.Of("registry ok")
}
