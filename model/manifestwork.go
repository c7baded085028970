package model

// ManifestRef is a manifest in one repository, which is the unit that a registry deletes.
type ManifestRef struct {
	Repository StreamName `json:"repository"`
	Digest     Digest     `json:"digest"`
}

func (m ManifestRef) String() string { return m.Repository.String() + "@" + m.Digest.String() }

// ManifestWork is what a run does to one manifest of any registry.
type ManifestWork struct {
	ManifestRef
	// Tags name it now, and go. Earlier are the tags in whose history it is.
	Tags    []string `json:"tags,omitempty"`
	Earlier []string `json:"earlier,omitempty"`
	// Stays is set when only its Tags go.
	Stays bool `json:"stays,omitempty"`
	// After must be gone first: the indexes above it, and its subject.
	After []ManifestRef `json:"after,omitempty"`
	// Blobs are those of its blobs that nothing kept has. Other work may list them too.
	Blobs []Blob `json:"-"`
}

// Events returns what doing the work reports. edited says that its repository has lost a revision already.
func (w ManifestWork) Events(freed int64, edited bool) []Event {
	var events []Event
	for i, tag := range append(w.Tags[:len(w.Tags):len(w.Tags)], w.Earlier...) {
		if i < len(w.Tags) || !w.Stays {
			events = append(events, Event{
				Step: StepStreams, Kind: Deleted, Count: 1, Stream: w.Repository, Digest: w.Digest,
				Subject: w.Repository.String() + ":" + tag, Again: edited || i > 0,
			})
		}
	}
	if !w.Stays {
		events = append(events, Event{Step: StepImages, Kind: Deleted, Count: 1, Stream: w.Repository, Digest: w.Digest, Bytes: freed, Subject: w.String()})
	}
	return events
}

// BlobHolders counts, for each blob, the manifests that have yet to go before a registry can collect it.
type BlobHolders map[Digest]int32

// NewBlobHolders starts from none of the work being done.
func NewBlobHolders(work []ManifestWork) BlobHolders {
	waiting := BlobHolders{}
	for _, w := range work {
		for _, blob := range w.Blobs {
			waiting[blob.Digest]++
		}
	}
	return waiting
}

// Release notes that the work is done, and returns the size of the blobs that it was the last to hold.
func (waiting BlobHolders) Release(work ManifestWork) (size int64) {
	for _, blob := range work.Blobs {
		if waiting[blob.Digest]--; waiting[blob.Digest] == 0 {
			size += blob.Size
		}
	}
	return size
}
