package files

import "iter"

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
