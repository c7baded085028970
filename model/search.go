package model

import (
	"iter"
	"strings"
)

// FindImageRefs yields whatever could be a pull spec or a digest inside text,
// such as a script, a JSON document, a list or a docker:// URL. It takes time
// in step with the text. It prefers a false hit to a miss: a hit matters only
// when it names a stream or an image that exists.
func FindImageRefs(text string) iter.Seq[ImageRef] {
	return func(yield func(ImageRef) bool) {
		if strings.IndexByte(text, ':') < 0 && strings.IndexByte(text, '/') < 0 {
			return
		}
		s := search{text: strings.ReplaceAll(text, `\/`, "/")}
		for s.at < len(s.text) {
			ref, ok := s.next()
			if !ok {
				continue
			}
			if !yield(ref) {
				return
			}
			// A full stop may end the tag or the sentence around it.
			if bare := strings.TrimRight(ref.Tag, ".-"); bare != ref.Tag {
				ref.Tag = bare
				if !yield(ref) {
					return
				}
			}
		}
	}
}

// search walks over runs of the bytes that a path is made of.
type search struct {
	text string
	at   int
}

func isPathByte(c byte) bool { return isTagByte(c) || c == '/' }

func (s *search) skip(while func(byte) bool) {
	for s.at < len(s.text) && while(s.text[s.at]) {
		s.at++
	}
}

// next consumes one run, and reports the reference that starts there.
func (s *search) next() (ImageRef, bool) {
	s.skip(func(c byte) bool { return !isPathByte(c) })
	start := s.at
	s.skip(isPathByte)
	if digest, ok := s.digestEndingRun(start); ok {
		return ImageRef{Digest: digest}, true
	}
	s.skipPort()
	name, before := s.text[start:s.at], s.text[:start]
	tag, digest := s.version()
	ref, ok := tailName(name)
	ref.Tag, ref.Digest = tag, digest
	switch {
	case !digest.IsZero() && !ok:
		return ImageRef{Digest: digest}, true
	case !ok:
		return ImageRef{}, false
	case tag != "" || !digest.IsZero():
		return ref, true
	default:
		return ref, meansLatest(ref, before)
	}
}

// digestEndingRun consumes a digest whose algorithm ends the run.
func (s *search) digestEndingRun(start int) (Digest, bool) {
	from := s.at - len("sha256")
	if from < start {
		return Digest{}, false
	}
	digest, n := leadingDigest(s.text[from:])
	if n > 0 {
		s.at = from + n
	}
	return digest, n > 0
}

// skipPort extends the run over ":5000/path".
func (s *search) skipPort() {
	rest, ok := strings.CutPrefix(s.text[s.at:], ":")
	if path := strings.TrimLeft(rest, "0123456789"); ok && len(path) < len(rest) && strings.HasPrefix(path, "/") {
		s.at++
		s.skip(isPathByte)
	}
}

// version reads the tag and the digest after a name. A tag with no digest is
// left unconsumed, because in "key:host/path" it is the start of a name.
func (s *search) version() (tag string, digest Digest) {
	rest := s.text[s.at:]
	if after, ok := strings.CutPrefix(rest, ":"); ok {
		tag = leadingTag(after)
		rest = after[len(tag):]
	}
	if after, ok := strings.CutPrefix(rest, "@"); ok {
		var n int
		if digest, n = leadingDigest(after); n > 0 {
			s.at = len(s.text) - len(after) + n
		}
	}
	return tag, digest
}

// tailName returns the longest valid name that ends the run.
func tailName(run string) (ImageRef, bool) {
	run = strings.TrimRight(run, "./-_")
	run = run[max(0, len(run)-maxNameLength):]
	for run != "" {
		run = strings.TrimLeft(run, "./-_")
		if host, path, ok := splitName(run); ok {
			return ImageRef{Host: host, Path: path}, true
		}
		_, run, _ = strings.Cut(run, "/")
	}
	return ImageRef{}, false
}

// meansLatest tells a name with no tag from a file path, a label key or a web
// address: it needs a stream's path, after a host or a variable such as $(HOST).
func meansLatest(ref ImageRef, before string) bool {
	if !strings.Contains(ref.Path, "/") || strings.HasSuffix(before, "http:") || strings.HasSuffix(before, "https:") {
		return false
	}
	return ref.Host != "" || strings.HasSuffix(before, ")") || strings.HasSuffix(before, "}")
}
