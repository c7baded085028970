package model

import (
	"errors"
	"fmt"
	"strings"
)

const (
	maxNameLength = 255
	maxTagLength  = 128
)

// ImageRef is a parsed pull spec: [host/]path[:tag][@digest]. Nothing is
// filled in by default. A digest on its own has no Path.
type ImageRef struct {
	Host, Path, Tag string
	Digest          Digest
}

// ParseImageRef reads a pull spec, or a digest on its own.
func ParseImageRef(text string) (ImageRef, error) {
	if digest, n := leadingDigest(text); n > 0 && n == len(text) {
		return ImageRef{Digest: digest}, nil
	}
	var ref ImageRef
	name, digest, pinned := strings.Cut(text, "@")
	if pinned {
		var err error
		if ref.Digest, err = ParseDigest(digest); err != nil {
			return ImageRef{}, err
		}
	}
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		name, ref.Tag = name[:colon], name[colon+1:]
		if ref.Tag == "" || leadingTag(ref.Tag) != ref.Tag {
			return ImageRef{}, fmt.Errorf("%q is not a tag: use up to %d letters, digits, '_', '.' and '-'", ref.Tag, maxTagLength)
		}
	}
	var ok bool
	if ref.Host, ref.Path, ok = splitName(name); !ok {
		return ImageRef{}, errInvalidName
	}
	return ref, nil
}

var errInvalidName = errors.New("not an image name: expected [host/]path, in lower-case letters, digits, '.', '_' and '-'")

func splitName(name string) (host, path string, ok bool) {
	if len(name) > maxNameLength {
		return "", "", false
	}
	path = name
	if first, rest, found := strings.Cut(name, "/"); found && (strings.ContainsAny(first, ".:") || first == "localhost") {
		if !validHost(first) {
			return "", "", false
		}
		host, path = first, rest
	}
	for segment := range strings.SplitSeq(path, "/") {
		if !validSegment(segment) {
			return "", "", false
		}
	}
	return host, path, true
}

func validHost(host string) bool {
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		if !allDigits(host[colon+1:]) {
			return false
		}
		host = host[:colon]
	}
	if address, ok := strings.CutPrefix(host, "["); ok {
		return strings.TrimLeft(address, "0123456789abcdefABCDEF:") == "]"
	}
	return host != "" && isAlnum(host[0]) && all(host, isTagByte)
}

func validSegment(s string) bool {
	return s != "" && isAlnum(s[0]) && isAlnum(s[len(s)-1]) &&
		all(s, func(c byte) bool { return isTagByte(c) && (c < 'A' || c > 'Z') })
}

// leadingTag returns the longest tag that s starts with.
func leadingTag(s string) string {
	if s == "" || s[0] == '.' || s[0] == '-' {
		return ""
	}
	n := 0
	for n < len(s) && n < maxTagLength && isTagByte(s[n]) {
		n++
	}
	return s[:n]
}

func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isAlnum(c byte) bool     { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
func isTagByte(c byte) bool   { return isAlnum(c) || c == '_' || c == '.' || c == '-' }
func allDigits(s string) bool { return s != "" && all(s, isDigit) }

func all(s string, holds func(byte) bool) bool {
	for i := range len(s) {
		if !holds(s[i]) {
			return false
		}
	}
	return true
}

// Repository returns host/path.
func (r ImageRef) Repository() string {
	if r.Host == "" {
		return r.Path
	}
	return r.Host + "/" + r.Path
}

// Stream returns the stream that the path names, whatever the host.
func (r ImageRef) Stream() (StreamName, bool) {
	namespace, name, ok := strings.Cut(r.Path, "/")
	if !ok || strings.Contains(name, "/") {
		return StreamName{}, false
	}
	return StreamName{Namespace: namespace, Name: name}, true
}

func (r ImageRef) String() string {
	text := r.Repository()
	if text == "" {
		return r.Digest.String()
	}
	if r.Tag != "" {
		text += ":" + r.Tag
	}
	if !r.Digest.IsZero() {
		text += "@" + r.Digest.String()
	}
	return text
}
