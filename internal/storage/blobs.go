package storage

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/prune-review/prune-review/model"
)

// noTime is later than every cutoff, so what has no time never counts as old.
const noTime = math.MaxInt64

// Blob is a stored layer, config or manifest.
type Blob struct {
	Digest model.Digest
	Size   int64
	// touched is the latest time of its file and its links, in Unix seconds.
	touched int64
}

// Touched returns when it was last uploaded or mounted, or zero if that is not known.
func (b *Blob) Touched() time.Time {
	if b.touched == noTime {
		return time.Time{}
	}
	return time.Unix(b.touched, 0)
}

func seconds(modified time.Time) int64 {
	if modified.Unix() <= 0 {
		return noTime
	}
	return modified.Unix()
}

// shards is how many values the first two hex digits of a digest have.
const shards = 256

// blobSet holds millions of blobs with no index. One slice would be copied
// whole as it grows, so there is one for each shard.
type blobSet [shards][]Blob

func shardOf(digest model.Digest) int {
	var buffer [160]byte
	text, _ := digest.AppendText(buffer[:0])
	shard, _ := strconv.ParseUint(string(text[len("sha256:"):][:2]), 16, 8)
	return int(shard)
}

// sort must come between adding and finding.
func (s *blobSet) sort() {
	for i := range s {
		slices.SortFunc(s[i], func(a, b Blob) int { return a.Digest.Compare(b.Digest) })
		s[i] = slices.CompactFunc(s[i], func(a, b Blob) bool { return a.Digest == b.Digest })
	}
}

func (s *blobSet) find(digest model.Digest) *Blob {
	shard := s[shardOf(digest)]
	i, found := slices.BinarySearchFunc(shard, digest, func(b Blob, d model.Digest) int { return b.Digest.Compare(d) })
	if !found {
		return nil
	}
	return &shard[i]
}

func (s *blobSet) all() iter.Seq[*Blob] {
	return func(yield func(*Blob) bool) {
		for _, shard := range s {
			for i := range shard {
				if !yield(&shard[i]) {
					return
				}
			}
		}
	}
}
