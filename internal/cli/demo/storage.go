package demo

import (
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
)

// Storage leaves orphans, uploads and a damaged image in the demo's registry, and returns the way to list it.
func Storage(cluster *sandbox.Cluster) storage.Source {
	const mebibyte = 1 << 20
	ages := map[string]time.Duration{}
	for i := range 24 {
		digest := sandbox.Digest(fmt.Sprint("orphan ", i))
		cluster.AddBlob(digest, int64(40+i*37%11*61+i)*mebibyte)
		ages[digest] = time.Duration(i*i)*7*time.Hour + 9*time.Minute
	}
	// A CronJob runs this revision, which loses its own layer.
	blobs := cluster.Blobs(cluster.Revisions("payments/api:latest")[4])
	cluster.RemoveBlob(blobs[len(blobs)-2])

	uploads := []storage.File{
		{Path: "repositories/ci-builds/e2e-runner/_uploads/5d1c0b7e-8f42-4c1a-9a57-0e6b3d2f91c4/data", Size: 388 * mebibyte, Modified: cluster.Ago(3 * sandbox.Day).Time},
		{Path: "repositories/payments/api/_uploads/b93a66f0-27d5-4e08-b1c3-7f45a8e0d612/data", Size: 74 * mebibyte, Modified: cluster.Ago(4 * time.Minute).Time},
	}
	return storage.Files(func() ([]storage.File, error) {
		files := append([]storage.File{}, uploads...)
		for name, size := range cluster.StoredBlobs() {
			digest, err := model.ParseDigest(name)
			if err != nil {
				return nil, err
			}
			files = append(files, storage.File{Path: storage.BlobPath(digest), Size: size, Modified: cluster.Ago(ages[name]).Time})
		}
		return files, nil
	})
}
