package text

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/model"
)

func recentRevision(r model.Reason) string {
	if r.Limit == 1 || r.Limit > 1 && r.Position == 1 {
		return "current image of this tag"
	}
	return fmt.Sprintf("one of the last %d pushes", r.Limit)
}

func oldRevision(r model.Reason) string {
	switch r.Limit {
	case 0:
		return "no revisions are kept by count"
	case 1:
		return "older than the last push"
	}
	return fmt.Sprintf("older than the last %d pushes", r.Limit)
}

func recentTag(r model.Reason) string {
	if r.Limit == 1 {
		return "the newest matching tag"
	}
	return fmt.Sprintf("one of the %d newest matching tags", r.Limit)
}

func expiredTag(r model.Reason) string {
	var causes []string
	if r.Limit > 0 && r.Position > 0 {
		causes = append(causes, ordinal(r.Position)+" newest")
	}
	if r.Limit > 0 {
		causes = append(causes, fmt.Sprintf("the rule keeps %d", r.Limit))
	}
	if r.MaxAge > 0 {
		causes = append(causes, "older than "+duration(r.MaxAge))
	}
	return strings.TrimSuffix("tag removed: "+strings.Join(causes, ", "), ": ")
}

func ordinal(n int) string {
	if last := n % 10; 1 <= last && last <= 3 && n%100/10 != 1 {
		return Number(n) + [...]string{1: "st", 2: "nd", 3: "rd"}[last]
	}
	return Number(n) + "th"
}
