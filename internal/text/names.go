package text

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/model"
)

var wholeDigest = regexp.MustCompile(`(sha\d{3}:[0-9a-f]{12})[0-9a-f]{52,}`)

// ShortDigests cuts each whole digest in s to twelve digits.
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

// Kind names a kind, with the other context that it was read from.
func Kind(kind model.KindStatus) string {
	if kind.Source != "" {
		return kind.Resource + " (" + kind.Source + ")"
	}
	return kind.Resource
}

// Revision returns "shop/api:latest #4", or "image 9f2c41d07ab3" for an
// untagged image.
func Revision(stream model.StreamName, tag string, position int, digest model.Digest) string {
	if tag == "" {
		return "image " + digest.Short()
	}
	return Safe(fmt.Sprintf("%s:%s #%d", stream, tag, position))
}

// PinRef returns the ref of a pin that keeps one revision or untagged image.
func PinRef(stream model.StreamName, tag string, digest model.Digest) string {
	switch {
	case tag == "":
		return digest.String()
	case digest.IsZero():
		return stream.String() + ":" + tag
	}
	return stream.String() + "@" + digest.String()
}
