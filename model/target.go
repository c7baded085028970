package model

import (
	"fmt"
	"strings"
)

// Target is a user's name for some revisions. An empty part matches all.
type Target struct {
	Stream StreamName
	Tag    Glob
	Digest string // the start of a digest, with or without its algorithm
}

const minDigestDigits = 4

// ParseTarget reads namespace/stream[:tag][@digest], which may follow a host,
// or a digest on its own. A digest may be cut short.
func ParseTarget(text string) (Target, error) {
	target, name, ok := splitTarget(text)
	stream, isStream := name.Stream()
	if !ok || name.Path != "" && !isStream {
		return Target{}, fmt.Errorf("%q names no revision: write namespace/stream:tag, namespace/stream@digest or a digest", strings.TrimSpace(text))
	}
	target.Stream = stream
	return target, nil
}

// splitTarget returns a target less its stream, and the name before its tag. A digest on its own has none.
func splitTarget(text string) (Target, ImageRef, bool) {
	text = strings.TrimSpace(text)
	if _, rest, ok := strings.Cut(text, "://"); ok {
		text = rest // as in an imageID
	}
	if isDigestPrefix(text) {
		return Target{Digest: text}, ImageRef{}, true
	}
	name, digest, pinned := strings.Cut(text, "@")
	target := Target{Digest: digest}
	var err error
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		err = target.Tag.UnmarshalText([]byte(name[colon+1:]))
		name = name[:colon]
	}
	host, repository, valid := splitName(name)
	return target, ImageRef{Host: host, Path: repository}, err == nil && valid && (!pinned || isDigestPrefix(digest))
}

func isDigestPrefix(text string) bool {
	for _, algorithm := range []string{sha256Prefix, "sha384:", "sha512:"} {
		text = strings.TrimPrefix(text, algorithm)
	}
	return len(text) >= minDigestDigits && all(text, func(c byte) bool { return hexValues[c] <= 0xf })
}
