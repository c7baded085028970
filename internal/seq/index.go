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
// It is an open-addressed table that is at most three quarters full. A slot has
// position+1, and in the bits above that a part of the key's hash, so that hardly
// any other key is read.
type Index[K comparable] []uint32

// NewIndex indexes a list of that length. Of equal keys, the last is found.
func NewIndex[K comparable](length int, keyAt func(int) K) Index[K] {
	x := make(Index[K], 1<<bits.Len(uint(length+length/3+1)))
	for position := range length {
		x.set(position, keyAt)
	}
	return x
}

// Find returns the position of a key, or -1.
func (x Index[K]) Find(key K, keyAt func(int) K) int {
	if len(x) == 0 {
		return -1
	}
	slot, _ := x.search(key, keyAt)
	return x.position(*slot)
}

// Add indexes the key that has just been appended to the list.
func (x *Index[K]) Add(position int, keyAt func(int) K) {
	if length := position + 1; 4*length > 3*len(*x) {
		*x = NewIndex(length, keyAt)
	} else {
		x.set(position, keyAt)
	}
}

func (x Index[K]) mask() uint32             { return uint32(len(x) - 1) }
func (x Index[K]) position(slot uint32) int { return int(slot&x.mask()) - 1 }

func (x Index[K]) set(position int, keyAt func(int) K) {
	slot, hashBits := x.search(keyAt(position), keyAt)
	*slot = hashBits | uint32(position+1)
}

// search returns the key's slot, or the empty one that it would take.
func (x Index[K]) search(key K, keyAt func(int) K) (slot *uint32, hashBits uint32) {
	hash := uint32(maphash.Comparable(indexSeed, key))
	hashBits = hash &^ x.mask()
	for i := hash; ; i++ {
		slot = &x[i&x.mask()]
		if *slot == 0 || *slot&^x.mask() == hashBits && keyAt(x.position(*slot)) == key {
			return slot, hashBits
		}
	}
}
