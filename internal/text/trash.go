package text

import (
	"cmp"
	"time"

	"github.com/prune-review/prune-review/model"
)

// TrashedName returns the name that an entry of the trash had.
func TrashedName(item model.Trashed) string {
	if item.Before == nil {
		return cmp.Or(item.OldName(), "(no stream)") + " (untagged)"
	}
	return item.OldName()
}

// TrashUntil says how long an entry stays.
func TrashUntil(item model.Trashed, now time.Time) string {
	switch {
	case item.Status == model.TrashNeeded:
		return "needed"
	case item.Status == model.TrashGone:
		return "gone"
	case item.ExpiredAt(now):
		return "expired"
	}
	return Time(item.Until)
}

// TrashWhy says why an entry is in the trash, or why it will not expire.
func TrashWhy(item model.Trashed) string {
	switch {
	case item.Status == model.TrashNeeded:
		return "never expires: " + Reason(item.Need)
	case item.Status == model.TrashGone:
		return "its image has been deleted"
	case item.Deleting:
		return "a run has begun to delete it"
	}
	return Safe(item.Reason)
}

// TrashTotal sums entries up, with the bytes that will come back and when.
func TrashTotal(items []model.Trashed, now time.Time) string {
	if len(items) == 0 {
		return "The trash is empty."
	}
	var expired, later int64
	var last time.Time
	for _, item := range items {
		if item.ExpiredAt(now) {
			expired += item.Frees
			continue
		}
		later += item.Frees
		if item.Until.After(last) {
			last = item.Until
		}
	}
	total := Number(len(items)) + " in the trash."
	if expired > 0 {
		total += " The next confirmed run frees " + Size(expired) + "."
	}
	if !last.IsZero() {
		total += " " + Size(later) + " comes free by " + Time(last) + "."
	}
	return total
}

// Trashed says what a run has moved to the trash.
func Trashed(result model.Result) string {
	return "Moved " + Number(result.Trashed) + " to the trash, until " + Time(result.TrashedUntil) + "."
}
