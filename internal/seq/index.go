package seq

import (
	"hash/maphash"
	"math/bits"
)

var indexSeed = maphash.MakeSeed()

// Index finds the position of a key in a list that its caller keeps, and reads
// through keyAt. A map would hold every key a second time, and digests are most
// of a large cluster's memory. The zero value is the index of an empty list.
//
// It is an open-addressed table of position+1, which is at most half full.
type Index[K comparable] []int32

// NewIndex indexes a list of that length. Of equal keys, the last is found.
func NewIndex[K comparable](length int, keyAt func(int) K) Index[K] {
	x := make(Index[K], 2<<bits.Len(uint(length)))
	for position := range length {
		*x.slot(keyAt(position), keyAt) = int32(position + 1)
	}
	return x
}

// Find returns the position of a key, or -1.
func (x Index[K]) Find(key K, keyAt func(int) K) int {
	if len(x) == 0 {
		return -1
	}
	return int(*x.slot(key, keyAt)) - 1
}

// Add indexes the key that has just been appended to the list.
func (x *Index[K]) Add(position int, keyAt func(int) K) {
	if length := position + 1; 2*length > len(*x) {
		*x = NewIndex(length, keyAt)
		return
	}
	*x.slot(keyAt(position), keyAt) = int32(position + 1)
}

func (x Index[K]) slot(key K, keyAt func(int) K) *int32 {
	mask := uint64(len(x) - 1)
	for i := maphash.Comparable(indexSeed, key); ; i++ {
		if slot := &x[i&mask]; *slot == 0 || keyAt(int(*slot)-1) == key {
			return slot
		}
	}
}
