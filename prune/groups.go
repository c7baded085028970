package prune

import "cmp"

// Group is the cluster, a namespace or a stream. The untagged images make up a
// last namespace of their own, divided by the stream that they were pushed to.
type Group int32

// Cluster is the group that holds all others. It is its own parent.
const Cluster Group = 0

// GroupInfo describes a group as the review stands.
type GroupInfo struct {
	Name   string
	Parent Group
	// Children holds a namespace's streams or the cluster's namespaces.
	Children []Group
	// The group's entries run from First up to, but not including, End.
	First, End Entry
	Untagged   bool
	// Deleted and Changed count the entries that go and those the user toggled.
	Deleted, Changed int
	// Stored and Freed are the bytes that only this group holds. The Shared
	// parts are held by several of its children or rows, and count for none of
	// them, so that they and the children add up to the whole.
	Stored, Freed             int64
	SharedStored, SharedFreed int64
}

type group struct {
	name       string
	parent     Group
	children   []Group
	first, end Entry
}

// groupCount is the part of a group that changes with a toggle.
type groupCount struct {
	deleted, changed int
	freed            groupBytes
}

// groupBytes is a group's whole, and the part that none of its children owns.
type groupBytes struct{ total, shared int64 }

func (c *catalog) addGroups() {
	c.groups = []group{{name: "all", end: Entry(len(c.entries))}}
	for i := range c.entries {
		e := Entry(i)
		owner := c.identify(e).stream
		namespace, name := owner.Namespace, owner.Name
		if name == "" {
			name = "(" + namespace + " itself)" // a repository of one segment
		}
		if i >= c.revisions {
			namespace, name = c.untaggedGroup(c.entries[i].image), cmp.Or(owner.String(), "(no stream)")
		}
		c.entries[i].group = c.extend(c.extend(Cluster, namespace, e), name, e)
	}
}

// extend adds e to the parent's last child, or to a new one if that has another name.
func (c *catalog) extend(parent Group, name string, e Entry) Group {
	children := c.groups[parent].children
	if len(children) == 0 || c.groups[children[len(children)-1]].name != name {
		children = append(children, Group(len(c.groups)))
		c.groups[parent].children = children
		c.groups = append(c.groups, group{name: name, parent: parent, first: e})
	}
	last := children[len(children)-1]
	c.groups[last].end = e + 1
	return last
}

// forGroupAndParents calls visit for a group and for each one above it.
func (c *catalog) forGroupAndParents(g Group, visit func(Group)) {
	for ; g != Cluster; g = c.groups[g].parent {
		visit(g)
	}
	visit(Cluster)
}

// Group describes g.
func (r *Review) Group(g Group) GroupInfo {
	fixed, now, stored := &r.groups[g], r.groupCounts[g], r.groupStored[g]
	return GroupInfo{
		Name: fixed.name, Parent: fixed.parent, Children: fixed.children,
		First: fixed.first, End: fixed.end, Untagged: g != Cluster && int(fixed.first) >= r.revisions,
		Deleted: now.deleted, Changed: now.changed,
		Stored: stored.total, SharedStored: stored.shared,
		Freed: r.freeable(now.freed.total), SharedFreed: r.freeable(now.freed.shared),
	}
}
