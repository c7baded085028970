package extract

import (
	"slices"
	"strings"
)

// sharedStrings holds each string once. The zero value is empty.
type sharedStrings map[string]string

func (s *sharedStrings) of(text []byte) string {
	if shared, ok := (*s)[string(text)]; ok || len(text) == 0 {
		return shared
	}
	if *s == nil {
		*s = sharedStrings{}
	}
	shared := string(text)
	(*s)[shared] = shared
	return shared
}

const slabSize = 4096

// stringSlab cuts many short strings from one allocation.
type stringSlab struct{ builder strings.Builder }

func (s *stringSlab) clone(text []byte) string {
	if s.builder.Cap()-s.builder.Len() < len(text) {
		s.builder.Reset()
		s.builder.Grow(slabSize)
	}
	start := s.builder.Len()
	s.builder.Write(text)
	return s.builder.String()[start:]
}

// slab cuts many short slices from one allocation.
type slab[T any] []T

func (s *slab[T]) clone(items []T) []T {
	if len(items) == 0 {
		return nil
	}
	if cap(*s)-len(*s) < len(items) {
		*s = make([]T, 0, max(slabSize, len(items)))
	}
	start := len(*s)
	*s = append(*s, items...)
	return slices.Clip((*s)[start:])
}
