package prune

import (
	"iter"
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// imageIndex relates images to their digests, their indexes and their entries.
type imageIndex struct {
	images   []model.Image
	byDigest seq.Index[model.Digest]
	// children holds the existing images that an index names itself.
	children map[imageID][]imageID
	// parents holds the indexes that name a digest, which need not be an Image.
	parents map[model.Digest][]imageID
	// summaries holds one for each index.
	summaries map[imageID]indexSummary
	// firstListing and nextListing chain the entries of each image.
	firstListing, nextListing []Entry
	// imageless holds the revisions whose Image does not exist.
	imageless map[model.Digest][]Entry
}

func newImageIndex(images []model.Image) imageIndex {
	x := imageIndex{
		images:    images,
		children:  map[imageID][]imageID{},
		parents:   map[model.Digest][]imageID{},
		summaries: map[imageID]indexSummary{},
		imageless: map[model.Digest][]Entry{},
	}
	x.byDigest = seq.NewIndex(len(images), x.digestAt)
	for i := range images {
		x.linkChildren(imageID(i))
	}
	for i := range images {
		x.summarise(imageID(i))
	}
	return x
}

func (x *imageIndex) digestAt(image int) model.Digest { return x.images[image].Digest }

// imageOf returns none for a digest that is no Image.
func (x *imageIndex) imageOf(digest model.Digest) imageID {
	return imageID(x.byDigest.Find(digest, x.digestAt))
}

// familyBlobs returns the distinct blobs of an image and of everything below it.
func (x *imageIndex) familyBlobs(image imageID) []model.BlobID {
	if image != none && len(x.images[image].Children) == 0 {
		return x.images[image].Blobs
	}
	var blobs []model.BlobID
	for _, member := range x.family(image) {
		blobs = append(blobs, x.images[member].Blobs...)
	}
	slices.Sort(blobs)
	return slices.Compact(blobs)
}

func (c *catalog) linkListings() {
	c.firstListing = slices.Repeat([]Entry{none}, len(c.images))
	c.nextListing = make([]Entry, len(c.entries))
	for i, listed := range slices.Backward(c.entries) {
		e := Entry(i)
		if listed.image != none {
			c.nextListing[e], c.firstListing[listed.image] = c.firstListing[listed.image], e
		} else if digest := c.identify(e).digest; !digest.IsZero() {
			c.imageless[digest] = append(c.imageless[digest], e)
		}
	}
}

// listings yields the entries that are the image itself.
func (x *imageIndex) listings(image imageID) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for e := x.firstListing[image]; e != none && yield(e); e = x.nextListing[e] {
		}
	}
}

// firstKeptListing returns the first entry that is the image itself and stays, or none.
func (r *Review) firstKeptListing(image imageID) Entry {
	for e := range r.listings(image) {
		if !r.deleted[e] {
			return e
		}
	}
	return none
}

// servingEntries returns the entries through which a digest is reached: those that
// list it, or an index above it.
func (x *imageIndex) servingEntries(digest model.Digest) []Entry {
	entries := slices.Clone(x.imageless[digest])
	if image := x.imageOf(digest); image != none {
		entries = slices.AppendSeq(entries, x.listings(image))
	}
	for _, index := range x.ancestors(digest) {
		entries = slices.AppendSeq(entries, x.listings(index))
	}
	return entries
}

// isUntagged reports whether the image has an entry of its own.
func (c *catalog) isUntagged(image imageID) bool { return int(c.firstListing[image]) >= c.revisions }

// digestsStarting returns the known digests that start with prefix.
func (x *imageIndex) digestsStarting(prefix string) []model.Digest {
	if whole, err := model.ParseDigest(prefix); err == nil {
		return []model.Digest{whole}
	}
	var digests []model.Digest
	for i := range x.images {
		if x.images[i].Digest.HasPrefix(prefix) {
			digests = append(digests, x.images[i].Digest)
		}
	}
	for digest := range x.imageless {
		if digest.HasPrefix(prefix) {
			digests = append(digests, digest)
		}
	}
	slices.SortFunc(digests, model.Digest.Compare)
	return digests
}
