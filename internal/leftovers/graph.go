package leftovers

import (
	"maps"
	"slices"

	"github.com/prune-review/prune-review/internal/leftovers/kinds"
	"github.com/prune-review/prune-review/model"
)

// node is an object that bears on a verdict: a leftover, an object of the new
// side, or a bystander, which is live and in neither.
type node struct {
	model.Object          // the live object if it was found, else a manifest
	dropped      *dropped // set for a leftover
	released     bool
	found, gone  bool
	subject      string // a leftover's unique name in reports
	// collected marks what the garbage collector would delete after a leftover.
	collected bool

	uses               []use
	owners, dependents []*node
	containers         []*node // the leftover Namespace, CRD and stream that it would go with
	fixedHolds         []hold  // the holds that depend on no other verdict
}

type use struct {
	to    *node
	field string
}

// graph is everything about a review that no toggle changes.
type graph struct {
	diff      *Diff
	live      *model.LiveObjects // nil offline
	nodes     []*node
	leftovers []*node
	byID      map[model.ObjectID]*node
	byUID     map[string]*node
	oldOwners map[string]bool // by UID
	trackers  map[tracker]bool
	// unreadNew has one object of the new side that could not be read, for each
	// namespace with any, and under "" for the whole cluster.
	unreadNew map[string]model.ObjectID
	// deleting has the UIDs that the run in progress deletes, or lets be collected.
	deleting map[string]bool
}

func newGraph(d *Diff, live *model.LiveObjects, deleting map[string]bool) *graph {
	g := &graph{
		diff: d, live: live, deleting: deleting, trackers: d.ownTrackers(live),
		byID: map[model.ObjectID]*node{}, byUID: map[string]*node{}, oldOwners: map[string]bool{},
		unreadNew: map[string]model.ObjectID{},
	}
	for _, owner := range d.sides.Owners {
		g.oldOwners[owner.UID] = true
	}
	g.addSides()
	if live != nil {
		for _, id := range slices.SortedFunc(maps.Keys(live.Objects), compareIDs) {
			if g.byID[id] == nil {
				g.add(live.Objects[id])
			}
		}
	}
	g.connect()
	g.markCollected()
	g.nameLeftovers()
	for _, n := range g.leftovers {
		g.check(n)
	}
	return g
}

// addSides adds the new side first, so that a UID with two names maps to the released one.
func (g *graph) addSides() {
	for _, manifest := range g.diff.released {
		n := g.byID[manifest.ObjectID]
		if n == nil || manifest.Name == "" {
			n = g.add(manifest)
			n.released = true
			if !n.found {
				if g.live != nil && g.live.Unread[n.ObjectID] != "" {
					g.unreadNew[n.Namespace], g.unreadNew[""] = n.ObjectID, n.ObjectID
				}
				continue
			}
		}
		n.Links = slices.Concat(n.Links, manifest.Links)
	}
	for _, entry := range g.diff.dropped {
		manifest := model.Object{ObjectID: entry.id}
		if len(entry.manifests) > 0 {
			manifest = entry.manifests[len(entry.manifests)-1]
		}
		n := g.add(manifest)
		n.dropped, n.gone = entry, g.live != nil && g.live.Absent[entry.id]
		g.leftovers = append(g.leftovers, n)
	}
}

func (g *graph) add(manifest model.Object) *node {
	n := &node{Object: manifest}
	if g.live != nil {
		// A manifest that was dumped from a cluster may carry a stale UID.
		n.UID = ""
		if object, found := g.live.Objects[manifest.ObjectID]; found {
			n.Object, n.found = object, true
		}
	}
	g.nodes = append(g.nodes, n)
	g.byID[n.ObjectID] = n
	if n.UID != "" && g.byUID[n.identity()] == nil {
		g.byUID[n.identity()] = n
	}
	return n
}

// identity is the UID, made unique for a tag, which has that of its stream.
func (n *node) identity() string {
	if kinds.Of(n.ObjectID).StreamTag {
		return n.UID + "/" + n.Name
	}
	return n.UID
}

func (g *graph) connect() {
	namespaces, definitions := map[string]*node{}, map[model.GroupKind]*node{}
	for _, n := range g.leftovers {
		if isNamespace(n.ObjectID) {
			namespaces[n.Name] = n
		} else if isDefinition(n.ObjectID) {
			definitions[n.Defines] = n
		}
	}
	tags := g.leftoverTags()
	for _, n := range g.nodes {
		for _, link := range n.Links {
			for _, to := range g.used(n, target(n.ObjectID, link), tags) {
				if to != nil && to != n {
					n.uses = append(n.uses, use{to, link.Field})
				}
			}
		}
		for _, reference := range n.Owners {
			if owner := g.byUID[reference.UID]; owner != nil && owner != n {
				n.owners, owner.dependents = append(n.owners, owner), append(owner.dependents, n)
			}
		}
		for _, container := range []*node{namespaces[n.Namespace], definitions[n.GroupKind()], g.streamOfTag(n)} {
			if container != nil && (n.released || n.dropped != nil) {
				n.containers = append(n.containers, container)
			}
		}
	}
}

// markCollected finds the bystanders that descend from a leftover. One with an owner
// that was not seen is not among them: that owner may stay.
func (g *graph) markCollected() {
	queue := slices.Clone(g.leftovers)
	visit := func(n *node) {
		unseen := slices.ContainsFunc(n.Owners, func(o model.Owner) bool { return g.byUID[o.UID] == nil && !g.deleting[o.UID] })
		if !n.collected && !unseen && !n.released && n.dropped == nil {
			n.collected = true
			queue = append(queue, n)
		}
	}
	for _, n := range g.nodes {
		if slices.ContainsFunc(n.Owners, func(o model.Owner) bool { return g.byUID[o.UID] == nil && g.deleting[o.UID] }) {
			visit(n)
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, dependent := range queue[i].dependents {
			visit(dependent)
		}
	}
}

func (g *graph) check(n *node) {
	for _, rule := range keepRules {
		if rule.check == nil || n.gone {
			continue
		}
		if message := rule.check(g, n); message != "" {
			n.fixedHolds = append(n.fixedHolds, hold{rule: rule.name, detail: message})
		}
	}
}
