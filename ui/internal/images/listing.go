package images

import (
	"cmp"
	"context"
	"hash/maphash"
	"runtime"
	"slices"
	"sync"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// sharedRow is the row of the bytes that several rows hold. Any other row is
// the number of an entry or a group.
const sharedRow = -1

// subset is what f cycles through.
type subset int

const (
	everything subset = iota
	onlyDeleted
	onlyKept
	onlyChanged
	subsets
)

func (s subset) String() string { return [...]string{"", "delete", "keep", "changed"}[s] }

func (s subset) holds(deleted, kept, changed bool) bool {
	return [...]bool{true, deleted, kept, changed}[s]
}

// ordering is one way to sort: by a key, largest first, or with none by name.
type ordering[Row prune.Row | prune.GroupInfo] struct {
	name string
	key  func(Row) int64
}

var (
	groupOrders = []ordering[prune.GroupInfo]{
		{"size", func(g prune.GroupInfo) int64 { return g.Stored }},
		{"saving", func(g prune.GroupInfo) int64 { return cmp.Or(g.Freed, g.Stored-1<<62) }},
		{"name", nil},
		{"revisions", func(g prune.GroupInfo) int64 { return int64(g.End - g.First) }},
	}
	entryOrders = []ordering[prune.Row]{
		{"tag", nil},
		{"size", func(r prune.Row) int64 { return r.Size }},
		{"age", func(r prune.Row) int64 { return -r.Created.Unix() }},
		{"saving", func(r prune.Row) int64 { return r.Frees }},
	}
)

// listOptions is what the user has asked the list to show.
type listOptions struct {
	group  prune.Group
	filter string
	subset subset
	order  int
}

// listing is the rows that some options select.
type listing struct {
	listOptions
	ids     []int
	entries bool // the rows are entries, and not groups
	// searched is the group that a filter looked in, and namesStreams is set if that has several streams.
	searched     prune.Group
	namesStreams bool
	// selection stands for the set of rows, whatever their order.
	selection   uint64
	sortedBy    string
	nameWidth   int
	mostEntries int   // in one group
	deepest     int   // the highest position
	largest     int64 // the most bytes that one row stores
}

// ranked is a row with its sort key.
type ranked struct {
	id  int
	key int64
}

// newListing gives up early, with some of the rows, when ctx ends.
func newListing(ctx context.Context, review *prune.Review, options listOptions) listing {
	l, filter := listing{listOptions: options, searched: options.group}, newEntryFilter(review, options.filter)
	if filter.namesImage() {
		l.searched = prune.Cluster
	}
	group := review.Group(l.searched)
	l.namesStreams = options.filter != "" && len(group.Children) > 0
	var rows []ranked
	l.entries = options.filter != "" || options.group != prune.Cluster && len(group.Children) == 0
	if l.entries {
		rows = l.pickEntries(ctx, review, group, filter)
	} else {
		rows = l.pickGroups(review, group)
	}
	l.selection = hashOf(rows)
	if ctx.Err() == nil {
		slices.SortFunc(rows, func(a, b ranked) int {
			if a.key != b.key {
				return cmp.Compare(b.key, a.key)
			}
			return a.id - b.id
		})
	}
	l.ids = make([]int, len(rows), len(rows)+1)
	for i, row := range rows {
		l.ids[i] = row.id
	}
	if options.filter == "" && options.subset == everything && group.SharedStored > 0 {
		l.ids, l.largest = append(l.ids, sharedRow), max(l.largest, group.SharedStored)
		l.nameWidth = max(l.nameWidth, len(sharedName))
	}
	return l
}

var selectionSeed = maphash.MakeSeed()

func hashOf(rows []ranked) (sum uint64) {
	for _, row := range rows {
		sum += maphash.Comparable(selectionSeed, row.id)
	}
	return sum
}

func (l *listing) pickGroups(review *prune.Review, parent prune.GroupInfo) (rows []ranked) {
	order := groupOrders[l.order%len(groupOrders)]
	l.sortedBy = order.name
	for _, child := range parent.Children {
		g, row := review.Group(child), ranked{id: int(child)}
		if !l.subset.holds(g.Deleted > 0, g.Deleted < int(g.End-g.First), g.Changed > 0) {
			continue
		}
		if order.key != nil {
			row.key = order.key(g)
		}
		rows, l.nameWidth, l.largest = append(rows, row), max(l.nameWidth, len(g.Name)), max(l.largest, g.Stored)
		l.mostEntries = max(l.mostEntries, int(g.End-g.First))
	}
	return rows
}

// pickEntries shares a large group out among the processors.
func (l *listing) pickEntries(ctx context.Context, review *prune.Review, group prune.GroupInfo, filter *entryFilter) []ranked {
	l.sortedBy = entryOrders[l.order%len(entryOrders)].name
	size := int(group.End - group.First)
	count := min(runtime.GOMAXPROCS(0), 1+size/entriesPerPart)
	parts, rows := make([]listing, count), make([][]ranked, count)
	bound := func(part int) prune.Entry { return group.First + prune.Entry(size*part/count) }
	var workers sync.WaitGroup
	for i := range parts {
		workers.Go(func() {
			part := *l
			rows[i] = part.scan(ctx, review, filter.fork(), bound(i), bound(i+1))
			parts[i] = part
		})
	}
	workers.Wait()
	for _, part := range parts {
		l.nameWidth, l.largest = max(l.nameWidth, part.nameWidth), max(l.largest, part.largest)
		l.deepest = max(l.deepest, part.deepest)
	}
	return slices.Concat(rows...)
}

const entriesPerPart = 4096

func (l *listing) scan(ctx context.Context, review *prune.Review, filter *entryFilter, first, end prune.Entry) []ranked {
	order := entryOrders[l.order%len(entryOrders)]
	rows := make([]ranked, 0, end-first)
	for e := first; e < end && (e%entriesPerPart != 0 || ctx.Err() == nil); e++ {
		entry, row := review.Row(e), ranked{id: int(e)}
		deleted := entry.Verdict == model.VerdictDelete
		if !l.subset.holds(deleted, !deleted, entry.Toggled) || !filter.passes(e, &entry) {
			continue
		}
		if order.key != nil {
			row.key = order.key(entry)
		}
		width := len(shortTag(entry.Tag))
		if l.namesStreams {
			width += len(entry.Stream.Namespace) + len(entry.Stream.Name) + len("/:")
		}
		rows, l.nameWidth, l.largest = append(rows, row), max(l.nameWidth, width), max(l.largest, entry.Stored)
		l.deepest = max(l.deepest, entry.Position)
	}
	return rows
}
