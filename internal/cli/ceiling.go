package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// ceiling is --abort-over: a size, or a share of the revisions and untagged images.
type ceiling struct {
	text    string
	bytes   int64
	percent float64
}

func (*ceiling) Type() string     { return "limit" }
func (c *ceiling) String() string { return c.text }

func (c *ceiling) Set(text string) (err error) {
	c.text = text
	number, isShare := strings.CutSuffix(text, "%")
	if !isShare {
		c.bytes, err = model.ParseSize(text)
		return err
	}
	if c.percent, err = strconv.ParseFloat(number, 64); err == nil && 0 <= c.percent && c.percent <= 100 {
		return nil
	}
	return fmt.Errorf("%q is not a share between 0%% and 100%%", text)
}

// refuse says why a plan is too large, or returns nil.
func (c *ceiling) refuse(loss model.Loss) error {
	excess := c.excess(loss)
	if excess == "" {
		return nil
	}
	return fmt.Errorf("the plan %s, which is over --abort-over=%s\ncheck the plan, then raise --abort-over or narrow it with --include", excess, c.text)
}

// excess describes the part of a loss that is over the limit, or returns "".
func (c *ceiling) excess(loss model.Loss) string {
	overShare := func(part, whole int) bool { return float64(part)*100 > c.percent*float64(whole) }
	entries, allEntries := loss.Revisions+loss.Untagged, loss.AllRevisions+loss.AllUntagged
	switch isShare := strings.HasSuffix(c.text, "%"); {
	case c.text == "":
	case !isShare && loss.Bytes > c.bytes:
		return "gives up " + text.Size(loss.Bytes)
	// Revisions count alone too, or untagged images that stay would dilute the share.
	case isShare && overShare(loss.Revisions, loss.AllRevisions):
		return "removes " + text.Number(loss.Revisions) + " of " + text.Count(loss.AllRevisions, "revision")
	case isShare && overShare(entries, allEntries):
		return "removes " + text.Number(entries) + " of " + text.Number(allEntries) + " revisions and untagged images"
	}
	return ""
}
