package session

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// Limit is the most that a run may give up: a size, or a share of the revisions
// and untagged images. The zero Limit allows everything.
type Limit struct {
	written string
	bytes   int64
	percent float64
}

// MarshalText returns the limit as it was written.
func (l Limit) MarshalText() ([]byte, error) { return []byte(l.written), nil }

// UnmarshalText takes a size such as 200Gi, or a share such as 20%.
func (l *Limit) UnmarshalText(written []byte) (err error) {
	l.written = string(written)
	number, isShare := strings.CutSuffix(l.written, "%")
	if !isShare {
		l.bytes, err = model.ParseSize(l.written)
		return err
	}
	l.percent, err = strconv.ParseFloat(number, 64)
	if err == nil && 0 <= l.percent && l.percent <= 100 {
		return nil
	}
	return fmt.Errorf("%q is not a share between 0%% and 100%%", written)
}

func (l Limit) refuse(loss model.Loss) error {
	if excess := l.excess(loss); excess != "" {
		return fault.OverLimit.Errorf("the plan %s, which is over the limit of %s\ncheck the plan", excess, l.written)
	}
	return nil
}

// excess describes the part of a loss that is over the limit, or returns "".
func (l Limit) excess(loss model.Loss) string {
	overShare := func(part, whole int) bool { return float64(part)*100 > l.percent*float64(whole) }
	entries, allEntries := loss.Revisions+loss.Untagged, loss.AllRevisions+loss.AllUntagged
	switch isShare := strings.HasSuffix(l.written, "%"); {
	case l.written == "":
	case !isShare && loss.Bytes > l.bytes:
		return "gives up " + text.Size(loss.Bytes)
	// Revisions count alone too, or untagged images that stay would dilute the share.
	case isShare && overShare(loss.Revisions, loss.AllRevisions):
		return "removes " + text.Number(loss.Revisions) + " of " + text.Count(loss.AllRevisions, "revision")
	case isShare && overShare(entries, allEntries):
		return "removes " + text.Number(entries) + " of " + text.Number(allEntries) + " revisions and untagged images"
	}
	return ""
}
