package text

import (
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/model"
)

var wholeDigest = regexp.MustCompile(`(sha\d{3}:[0-9a-f]{12})[0-9a-f]{52,}`)

func ShortDigests(s string) string { return wholeDigest.ReplaceAllString(s, "$1…") }

// Sentence makes a sentence of a phrase that starts with one of our words.
func Sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	if first := phrase[0]; 'a' <= first && first <= 'z' && !strings.Contains(strings.Fields(phrase)[0], "/") {
		phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return phrase + "."
}

func Kind(kind model.KindStatus) string {
	if kind.Source != "" {
		return kind.Resource + " (" + kind.Source + ")"
	}
	return kind.Resource
}
