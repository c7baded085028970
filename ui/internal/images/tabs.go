package images

import (
	"github.com/prune-review/prune-review/ui/internal/freemore"
	"github.com/prune-review/prune-review/ui/internal/historytab"
	"github.com/prune-review/prune-review/ui/internal/screen"
	"github.com/prune-review/prune-review/ui/internal/storagetab"
	"github.com/prune-review/prune-review/ui/internal/trashtab"
	"github.com/prune-review/prune-review/ui/internal/workloads"
)

// addTabs adds each tab whose hook is set. The reviewer is their tabs.Host.
func (r *reviewer) addTabs() {
	r.app.AddTab(screen.Tab{Number: screen.ImagesTab})
	r.app.AddTab(screen.Tab{Number: screen.AuditTab, Open: r.openAudit, Badge: r.auditBadge})
	workloads.Add(r.app, r)
	r.freeMore = freemore.Add(r.app, r, r.config.Policy, r.config.FreeMoreFirst)
	trashtab.Add(r.app, r, r.config.Trash)
	historytab.Add(r.app, r, r.config.History)
	storagetab.Add(r.app, r, r.config.Storage)
}
