// Package seq converts, groups and indexes the elements of slices and iterators.
package seq

import (
	"iter"
	"slices"
)

// MapSlice returns convert of each element.
func MapSlice[From, To any](all []From, convert func(From) To) []To {
	result := slices.Grow([]To(nil), len(all))
	for _, element := range all {
		result = append(result, convert(element))
	}
	return result
}

// Map yields convert of each element.
func Map[From, To any](all iter.Seq[From], convert func(From) To) iter.Seq[To] {
	return func(yield func(To) bool) {
		for element := range all {
			if !yield(convert(element)) {
				return
			}
		}
	}
}

// Distinct returns the first of each set of equal elements.
func Distinct[T comparable](all []T) (result []T) {
	seen := map[T]bool{}
	for _, element := range all {
		if !seen[element] {
			seen[element] = true
			result = append(result, element)
		}
	}
	return result
}

// Runs yields neighbours that belong together, in a slice that it then uses again.
func Runs[T any](all iter.Seq[T], together func(first, next T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		var run []T
		for element := range all {
			if len(run) > 0 && !together(run[0], element) {
				if !yield(run) {
					return
				}
				run = run[:0]
			}
			run = append(run, element)
		}
		if len(run) > 0 {
			yield(run)
		}
	}
}
