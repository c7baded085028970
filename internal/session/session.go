package session

import (
	"cmp"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/snapshotcache"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// Options name everything that a review is made from.
type Options struct {
	// Connect logs in. It is called once the files are known to be sound. The
	// Executor is nil if the Inventory cannot be changed.
	Connect func() (Inventory, Executor, error)
	// ConnectContext logs in to one of Inputs.AlsoContexts.
	ConnectContext func(name string) (*kube.Client, error)

	Scan   kube.Scan
	Inputs model.Inputs
	// Stdin is read for the path "-" of Inputs.InUse.
	Stdin  io.Reader
	Policy policy.Flags
	// PinsFile replaces the cluster's own pins file.
	PinsFile string
	// Plan bounds the review, or is nil.
	Plan  *SavedPlan
	Limit Limit
	// Journal is the file of a run. If it is empty, each run gets a new one in the state folder.
	Journal string
	// KeepJournals is the age from which a run removes finished journals; 0 keeps all.
	KeepJournals time.Duration
	Storage      Storage
	// Protect makes each Run end by bringing the holds up to date.
	Protect bool
	// StateNamespace is empty for the default one.
	StateNamespace string
}

// Session is one command's review of images. It is safe for concurrent use.
type Session struct {
	options   Options
	inventory Inventory
	executor  Executor
	layers    *policy.Layers
	cache     *snapshotcache.Cache // nil for none
	saving    sync.WaitGroup

	// reading is held for a load or a run, and guards sources.
	reading sync.Mutex
	sources sources

	mu       sync.Mutex
	skipped  []string      // the kinds that the user has accepted as unread since the start
	loaded   model.Cluster // that of the snapshot, which for a file is not the Inventory's
	measured measurement
}

// Open reads the policy and logs in. It sends no request.
func Open(options Options) (s *Session, err error) {
	s = &Session{options: options}
	var signed *policy.Signed
	if plan := options.Plan; plan != nil {
		s.options.Inputs, signed = plan.addInputs(options.Inputs), &plan.signed
	}
	if s.options.Inputs, err = absolute(s.options.Inputs); err != nil {
		return nil, err
	}
	s.layers, err = policy.Open(policy.Options{Flags: options.Policy, Name: s.options.Inputs.Policy, PinsFile: s.pinsFile, Signed: signed, AnyRegistry: s.options.Inputs.Registry != nil})
	if err != nil {
		return nil, err
	}
	if s.inventory, s.executor, err = options.Connect(); err != nil {
		return nil, err
	}
	s.cache = s.openCache()
	if s.sources, err = openSources(s.options); err != nil {
		return nil, err
	}
	if plan := options.Plan; plan != nil && plan.Cluster.Server != "" {
		err = RequireCluster(plan.path, plan.Cluster, s.Cluster())
	}
	return s, err
}

func (s *Session) pinsFile(cluster model.Cluster) string {
	return cmp.Or(s.options.PinsFile, folders.PinsFile(cluster))
}

// Cluster names what is reviewed. It needs no load.
func (s *Session) Cluster() model.Cluster { return s.inventory.Cluster() }

// Offline reports whether the session has no Executor, and so can change nothing.
func (s *Session) Offline() bool { return s.executor == nil }

// Skip accepts the risk of leaving a kind unread, from the next read on.
func (s *Session) Skip(resource string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.skipped = append(s.skipped, resource)
}

func (s *Session) scan(progress func(model.KindStatus)) kube.Scan {
	s.mu.Lock()
	defer s.mu.Unlock()
	scan := s.options.Scan
	scan.Skip, scan.Helm, scan.Progress = slices.Concat(scan.Skip, s.skipped), s.options.Inputs.Helm, progress
	return scan
}
