// Package bucket reads a registry's storage in S3, or in what speaks its protocol.
// It only lists, so it needs the one right s3:ListBucket.
package bucket

import (
	"context"
	"fmt"
	"path"
	"strings"
	"sync"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"github.com/prune-review/prune-review/internal/storage"
)

const (
	parallelRequests = 16
	// splitDepth is how many levels of folders are listed one by one, to find
	// parts that can be listed side by side: the blobs' shards, or the repositories.
	splitDepth = 2
)

// Bucket implements storage.Source.
type Bucket struct {
	client       *minio.Client
	name, prefix string
}

func (b *Bucket) String() string { return "s3://" + path.Join(b.name, b.prefix) }

// Walk implements storage.Source.
func (b *Bucket) Walk(ctx context.Context, folder string, visit func(storage.File)) error {
	folders := []string{folder + "/"}
	for depth := 0; len(folders) > 0; depth++ {
		var mu sync.Mutex
		var below []string
		err := b.listEach(ctx, folders, depth == splitDepth, func(file storage.File) {
			if !strings.HasSuffix(file.Path, "/") {
				visit(file)
			} else if depth < splitDepth {
				mu.Lock()
				defer mu.Unlock()
				below = append(below, file.Path)
			}
		})
		if err != nil {
			return err
		}
		folders = below
	}
	return nil
}

// Stat implements storage.Source.
func (b *Bucket) Stat(ctx context.Context, paths []string, visit func(storage.File)) error {
	wanted := make(map[string]bool, len(paths))
	for _, path := range paths {
		wanted[path] = true
	}
	return b.listEach(ctx, paths, true, func(file storage.File) {
		if wanted[file.Path] {
			visit(file)
		}
	})
}

func (b *Bucket) listEach(ctx context.Context, prefixes []string, recursive bool, visit func(storage.File)) error {
	requests, ctx := errgroup.WithContext(ctx)
	requests.SetLimit(parallelRequests)
	for _, prefix := range prefixes {
		requests.Go(func() error { return b.list(ctx, prefix, recursive, visit) })
	}
	return requests.Wait()
}

// list gives a folder as a file whose path ends in a slash.
func (b *Bucket) list(ctx context.Context, prefix string, recursive bool, visit func(storage.File)) error {
	root := path.Join(b.prefix, storage.Root) + "/"
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: root + prefix, Recursive: recursive}) {
		if object.Err != nil {
			return explain(object.Err)
		}
		// Some tools make an empty object with the folder's own name.
		if name := strings.TrimPrefix(object.Key, root); name != prefix || !strings.HasSuffix(name, "/") {
			visit(storage.File{Path: name, Size: object.Size, Modified: object.LastModified})
		}
	}
	// The client ends a cancelled listing as if it were complete.
	return context.Cause(ctx)
}

func explain(err error) error {
	switch code := minio.ToErrorResponse(err).Code; code {
	case minio.AccessDenied, minio.InvalidAccessKeyID, minio.SignatureDoesNotMatch, "ExpiredToken":
		// A server's own message may quote the key or the token.
		return fmt.Errorf("the server refused it (%s)\nit takes credentials with the right s3:ListBucket, in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY or in AWS_PROFILE", code)
	}
	return err
}
