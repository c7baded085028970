package format

import "iter"

// converted returns convert of each element.
func converted[From, To any](all []From, convert func(From) To) (result []To) {
	for _, element := range all {
		result = append(result, convert(element))
	}
	return result
}

// mapped yields convert of each element.
func mapped[From, To any](all iter.Seq[From], convert func(From) To) iter.Seq[To] {
	return func(yield func(To) bool) {
		for element := range all {
			if !yield(convert(element)) {
				return
			}
		}
	}
}

// chunks is a list that grows without being copied.
type chunks[T any] [][]T

const chunkLength = 1024

func (c *chunks[T]) add(element T) {
	if len(*c) == 0 || len((*c)[len(*c)-1]) == chunkLength {
		*c = append(*c, make([]T, 0, chunkLength))
	}
	last := &(*c)[len(*c)-1]
	*last = append(*last, element)
}

func (c chunks[T]) all() iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, chunk := range c {
			for _, element := range chunk {
				if !yield(element) {
					return
				}
			}
		}
	}
}
