package prune

import "slices"

// outsideDump reports whether what would keep the entry may have been left out
// of a dump. An untagged image may be listed in any missing namespace, and
// nothing tells which namespace imported an image.
func (s *subject) outsideDump() bool {
	dump := s.review.snapshot.Dump
	if s.isUntagged() {
		return len(dump.MissingNamespaces) > 0 || !s.image.Managed
	}
	return slices.Contains(dump.MissingNamespaces, s.tag.stream.Name.Namespace)
}
