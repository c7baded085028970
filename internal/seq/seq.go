// Package seq converts the elements of slices and iterators.
package seq

import "iter"

// MapSlice returns convert of each element.
func MapSlice[From, To any](all []From, convert func(From) To) (result []To) {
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
