package sandbox

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
)

// Day is the unit of most ages.
const Day = 24 * time.Hour

// DefaultAge is too old for any default policy to keep.
const DefaultAge = 30 * Day

// Cluster is the state of an API server and its registry.
type Cluster struct {
	now time.Time

	mu sync.Mutex
	// resources are the kinds that the sandbox models, and those that were defined or installed.
	resources []resource
	// stock is a stock cluster's discovery, less what was uninstalled or defined anew.
	stock   []resource
	tables  map[schema.GroupResource]*table
	version int
	// history holds the changes since the cluster was first served; the last has c.version.
	history    []change
	served     bool
	changed    chan struct{} // closed and replaced at each change
	publicHost string
	storage    storage
}

type change struct {
	resource schema.GroupResource
	kind     watch.EventType
	entry    *entry
}

// table holds the objects of one kind, by "namespace/name".
type table struct {
	entries map[string]*entry
	sorted  []*entry // nil when out of date; shared by every list, so never changed in place
}

// New returns an empty cluster. The ages given to its builders count back from now.
func New(now time.Time) *Cluster {
	return &Cluster{
		now:       now.UTC().Truncate(time.Second),
		resources: builtIn(),
		stock:     slices.Clone(stockResources()),
		tables:    map[schema.GroupResource]*table{},
		version:   1,
		changed:   make(chan struct{}),
		storage:   newStorage(),
	}
}

// Ago returns the time at which something of the given age was made.
func (c *Cluster) Ago(age time.Duration) metav1.Time {
	return metav1.NewTime(c.now.Add(-age).Truncate(time.Second))
}

// lock is used as `defer c.lock()()`. Unexported methods of Cluster expect the lock to be held,
// unless they say otherwise.
func (c *Cluster) lock() (unlock func()) {
	c.mu.Lock()
	return c.mu.Unlock
}

// kind finds the resource for "Kind" or "Kind.group".
func (c *Cluster) kind(name string) resource {
	kind, group, qualified := strings.Cut(name, ".")
	for _, resources := range [][]resource{c.resources, c.stock} {
		for _, r := range resources {
			if r.Kind == kind && (!qualified || r.Group == group) {
				return r
			}
		}
	}
	panic(fmt.Sprintf("sandbox: kind %s is not served: call Define first", name))
}

func (c *Cluster) table(r resource) *table {
	t := c.tables[r.groupResource()]
	if t == nil {
		t = &table{entries: map[string]*entry{}}
		c.tables[r.groupResource()] = t
	}
	return t
}

func (t *table) list() []*entry {
	if t.sorted == nil {
		for _, key := range slices.Sorted(maps.Keys(t.entries)) {
			t.sorted = append(t.sorted, t.entries[key])
		}
	}
	return t.sorted
}

// put takes obj over, and stores it as the next version of the cluster.
func (c *Cluster) put(r resource, obj Object) (*entry, error) {
	if obj.GetUID() == "" {
		obj.SetUID(types.UID(fmt.Sprintf("5a4db0c5-0000-4000-8000-%012x", c.version)))
	}
	if created := obj.GetCreationTimestamp(); created.IsZero() {
		obj.SetCreationTimestamp(c.Ago(DefaultAge))
	}
	obj.SetResourceVersion(strconv.Itoa(c.version + 1))
	if r.Kind == streamKind {
		c.setRepositories(obj)
	}
	e, err := newEntry(r, obj)
	if err != nil {
		return nil, err
	}
	t, key, event := c.table(r), keyOf(obj), watch.Added
	if t.entries[key] != nil {
		event = watch.Modified
	}
	t.entries[key], t.sorted = e, nil
	c.record(change{r.groupResource(), event, e})
	if r.Kind == definitionKind {
		c.register(e)
	}
	return e, nil
}

func (c *Cluster) remove(r resource, old *entry) {
	t := c.table(r)
	delete(t.entries, keyOf(old.meta))
	t.sorted = nil
	last := old.unstructured(r)
	last.SetResourceVersion(strconv.Itoa(c.version + 1))
	c.record(change{r.groupResource(), watch.Deleted, must(newEntry(r, last))})
	if r.Kind == definitionKind {
		c.stopServing(old)
		delete(c.tables, schema.ParseGroupResource(old.meta.Name)) // its objects go with it
	}
}

func (c *Cluster) record(ch change) {
	c.version++
	if c.served {
		c.history = append(c.history, ch)
		close(c.changed)
		c.changed = make(chan struct{})
	}
}

func keyOf(obj metav1.Object) string { return path.Join(obj.GetNamespace(), obj.GetName()) }

func splitName(key string) (namespace, name string) {
	if namespace, name, ok := strings.Cut(key, "/"); ok {
		return namespace, name
	}
	return "", key
}
