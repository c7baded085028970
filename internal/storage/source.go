// Package storage lists what a registry's storage holds, and compares that with
// what the Images record. It only ever reads the storage.
package storage

import (
	"context"
	"time"
)

// Root is where the registry keeps its files, below the folder or the prefix that it is given.
const Root = "docker/registry/v2"

// File is one stored file or object.
type File struct {
	// Path is below Root, with forward slashes.
	Path string
	Size int64
	// Modified is zero if the storage does not tell.
	Modified time.Time
}

// Source is a way to read a registry's storage. Its methods may call visit from
// many goroutines at once, and fail unless they have seen everything.
type Source interface {
	// Walk visits every file below a folder. An absent folder is empty.
	Walk(ctx context.Context, folder string, visit func(File)) error
	// Stat visits those of the files that exist.
	Stat(ctx context.Context, paths []string, visit func(File)) error
	// String names the storage, with no credentials.
	String() string
}
