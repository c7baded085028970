package prune

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// keepEntry is one entry of a stream's keep annotation.
type keepEntry struct {
	text, reason string
	// Both are set for a word such as 4f2a9c8, which may be a commit's tag or a short digest.
	tag    model.Glob
	digest string
}

var (
	tagPatternSyntax = regexp.MustCompile(`^[\w.*?\[\]^-]+$`)
	digestSyntax     = regexp.MustCompile(`^(?:@(?:sha(?:256|384|512):)?|sha(?:256|384|512):)[0-9a-f]{4,}$`)
	bareDigestSyntax = regexp.MustCompile(`^[0-9a-f]{7,}$`)
	// nextReasonedEntry ends a reason early, as in "v1 # audit, v2 # rollback".
	nextReasonedEntry = regexp.MustCompile(`,\s*([^\s,#]+\s*#\s)`)
)

// parseKeep reads a keep annotation: entries parted by commas or lines. After a
// # comes the reason for the entries before it.
func parseKeep(annotation string) ([]keepEntry, error) {
	var entries []keepEntry
	for line := range strings.Lines(annotation) {
		for line != "" {
			list, reason, _ := strings.Cut(line, "#")
			line = ""
			if at := nextReasonedEntry.FindStringSubmatchIndex(reason); at != nil {
				reason, line = reason[:at[0]], reason[at[2]:]
			}
			for word := range strings.SplitSeq(list, ",") {
				if word = strings.TrimSpace(word); word == "" {
					continue
				}
				entry, err := parseKeepEntry(word)
				if err != nil {
					return nil, err
				}
				entry.reason = strings.TrimSpace(reason)
				entries = append(entries, entry)
			}
		}
	}
	if len(entries) == 0 && strings.TrimSpace(annotation) != "" {
		return nil, fmt.Errorf("%.80q names no tag or digest", annotation)
	}
	return entries, nil
}

func parseKeepEntry(word string) (keepEntry, error) {
	entry := keepEntry{text: word}
	if digestSyntax.MatchString(word) {
		entry.digest = strings.TrimPrefix(word, "@")
		return entry, nil
	}
	if !tagPatternSyntax.MatchString(word) || entry.tag.UnmarshalText([]byte(word)) != nil {
		return entry, fmt.Errorf("%.80q is neither a tag pattern nor a digest", word)
	}
	if bareDigestSyntax.MatchString(word) {
		entry.digest = word
	}
	return entry, nil
}
