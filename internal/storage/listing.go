package storage

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Listing is all that a storage held. There is no partial one.
type Listing struct {
	Source  Source
	Started time.Time

	blobs   blobSet
	uploads map[uploadName]*Upload
}

type uploadName struct{ repository, id string }

// Upload is a blob that a push has begun to send.
type Upload struct {
	Repository, ID string
	Size           int64
	Modified       time.Time
}

// progressEvery is how many files go between two reports of progress.
const progressEvery = 1000

// List reads the blobs, and then their links. Call it before the Images are read:
// the other way round, all that is pushed in between would seem orphaned.
// It calls progress from one goroutine at a time.
func List(ctx context.Context, source Source, progress func(model.KindStatus)) (*Listing, error) {
	l := &lister{listing: &Listing{Source: source, Started: time.Now(), uploads: map[uploadName]*Upload{}}, progress: progress}
	err := l.walk(ctx, blobsFolder, "stored blobs", l.addBlob)
	if err == nil {
		l.listing.blobs.sort()
		err = l.walk(ctx, repositoriesFolder, "repository links", l.addRepositoryFile)
	}
	if err != nil {
		return nil, listingFailed(source, err)
	}
	return l.listing, nil
}

func listingFailed(source Source, err error) error {
	return fmt.Errorf("cannot list the storage %s: %w", source, err)
}

type lister struct {
	listing  *Listing
	progress func(model.KindStatus)

	mu     sync.Mutex
	status model.KindStatus
	// shardsSeen tells how far the blobs are, since digests spread evenly.
	shardsSeen int
}

func (l *lister) walk(ctx context.Context, folder, name string, add func(File)) error {
	l.status = model.KindStatus{Resource: name, State: model.KindReading}
	l.progress(l.status)
	err := l.listing.Source.Walk(ctx, folder, func(file File) {
		l.mu.Lock()
		defer l.mu.Unlock()
		add(file)
		l.status.Objects++
		if l.status.Objects%progressEvery == 0 {
			l.progress(l.status)
		}
	})
	if err == nil {
		l.progress(model.KindStatus{Resource: name, State: model.KindRead, Objects: l.status.Objects})
	}
	return err
}

func (l *lister) addBlob(file File) {
	digest, ok := parseBlob(file.Path)
	if !ok {
		return
	}
	shard := &l.listing.blobs[shardOf(digest)]
	if len(*shard) == 0 {
		l.shardsSeen++
	}
	*shard = append(*shard, Blob{Digest: digest, Size: file.Size, touched: seconds(file.Modified)})
	l.status.Total = max(l.status.Total, (l.status.Objects+1)*shards/l.shardsSeen)
}

func (l *lister) addRepositoryFile(file File) {
	if repository, id, ok := parseUpload(file.Path); ok {
		l.listing.addUpload(uploadName{repository, id}, file)
	} else if _, digest, ok := parseLink(file.Path); ok {
		if blob := l.listing.blobs.find(digest); blob != nil {
			blob.touched = max(blob.touched, seconds(file.Modified))
		}
	}
}

func (l *Listing) addUpload(name uploadName, file File) {
	upload := l.uploads[name]
	if upload == nil {
		upload = &Upload{Repository: name.repository, ID: name.id}
		l.uploads[name] = upload
	}
	upload.Size += file.Size
	if file.Modified.After(upload.Modified) {
		upload.Modified = file.Modified
	}
}

// Size returns 0 for a blob that is not stored.
func (l *Listing) Size(digest model.Digest) int64 {
	if blob := l.blobs.find(digest); blob != nil {
		return blob.Size
	}
	return 0
}
