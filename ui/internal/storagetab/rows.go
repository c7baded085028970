package storagetab

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// row is one of a damaged image, an orphan and an upload.
type row struct {
	damage *storage.Damage
	orphan *storage.Blob
	upload *storage.Upload
}

// row numbers the damaged images first, and the uploads last.
func (t *tab) row(id int) row {
	c := t.choice.Comparison
	switch orphan := id - len(c.Damaged); {
	case orphan < 0:
		return row{damage: &c.Damaged[id]}
	case orphan < len(c.Orphans):
		return row{orphan: c.Orphans[orphan]}
	default:
		return row{upload: c.Uploads[orphan-len(c.Orphans)]}
	}
}

func (r row) kind() string {
	switch {
	case r.damage != nil:
		return "image"
	case r.orphan != nil:
		return "orphan"
	}
	return "upload"
}

func (r row) name() string {
	switch {
	case r.damage != nil:
		return r.damage.Subject()
	case r.orphan != nil:
		return r.orphan.Digest.String()
	}
	return r.upload.Repository
}

func (r row) facts() (size int64, touched time.Time) {
	switch {
	case r.damage != nil:
		return r.damage.Image.Size, r.damage.Image.Created
	case r.orphan != nil:
		return r.orphan.Size, r.orphan.Touched()
	}
	return r.upload.Size, r.upload.Modified
}

var shownKinds = [...]string{"", "image", "orphan", "upload"}

func (t *tab) shownKind() string { return shownKinds[t.list.Show%len(shownKinds)] }
func (t *tab) oldestFirst() bool { return t.list.Order%2 == 1 }

func (t *tab) Arrange() {
	c, query := t.choice.Comparison, screen.ParseQuery(t.list.Filter)
	var ids []int
	for id := range len(c.Damaged) + len(c.Orphans) + len(c.Uploads) {
		r := t.row(id)
		size, touched := r.facts()
		has := func(word int) bool {
			return query.InText(word, strings.ToLower(r.name()+" "+r.kind()+" "+t.verdict(r).Text))
		}
		if (t.shownKind() == "" || t.shownKind() == r.kind()) && query.MatchesMeasured(c.Now.Sub(touched), size, has) {
			ids = append(ids, id)
		}
	}
	if t.oldestFirst() {
		slices.SortStableFunc(ids, func(a, b int) int {
			_, first := t.row(a).facts()
			_, second := t.row(b).facts()
			return first.Compare(second)
		})
	}
	t.list.Replace(ids, t.list.FollowedRow())
}

func (t *tab) Columns(width int) []layout.Column {
	return []layout.Column{
		{Title: "ACTION", Width: 7}, {Title: "KIND", Width: 6}, {Title: "NAME", Width: max(12, min(28, width-64))},
		layout.RightColumn("AGE", 4), layout.RightColumn("SIZE", 9), {Title: "WHY"},
	}
}

func (t *tab) Row(id int, columns []layout.Column) layout.Line {
	r := t.row(id)
	size, touched := r.facts()
	age, name := "?", r.name()
	if !touched.IsZero() {
		age = text.Age(t.choice.Comparison.Now.Sub(touched))
	}
	switch {
	case r.orphan != nil:
		name = r.orphan.Digest.Short()
	case r.damage != nil:
		name = cmp.Or(append(r.damage.Tags(), r.damage.Image.Digest.Short())...)
	}
	return layout.Line{
		t.verdict(r), layout.Plain.Of(r.kind()), layout.Plain.Of(name).CutMiddle(columns[2].Width),
		layout.Plain.Of(age), layout.Plain.Of(text.Size(size)), layout.Plain.Of(t.briefly(r)),
	}
}

func (t *tab) verdict(r row) layout.Span {
	switch {
	case r.damage != nil:
		return layout.Caution.Of("DAMAGED")
	case r.orphan != nil && t.choice.Deletes(r.orphan):
		return layout.Danger.Of("DELETE")
	case r.orphan != nil && t.choice.Kept[r.orphan.Digest]:
		return layout.Plain.Of("keep *")
	}
	return layout.Faint.Of("keep")
}

func (t *tab) briefly(r row) string {
	switch {
	case r.damage != nil && len(r.damage.Workloads) > 0:
		return "breaks " + text.Users(r.damage.Workloads)
	case r.damage != nil:
		return r.damage.Loss()
	case r.upload != nil:
		return "unfinished; expires by itself"
	case t.choice.Deletes(r.orphan):
		return "no image records it"
	case t.choice.Kept[r.orphan.Digest]:
		return "kept by you"
	case r.orphan.Touched().IsZero():
		return "its age is unknown"
	}
	return "a push may still need it"
}
