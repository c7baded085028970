package storage

import (
	"strings"

	"github.com/prune-review/prune-review/model"
)

// The two folders below Root.
const (
	blobsFolder        = "blobs"
	repositoriesFolder = "repositories"
)

// BlobPath returns the file of a blob, below Root.
func BlobPath(digest model.Digest) string {
	algorithm, hex, _ := strings.Cut(digest.String(), ":")
	return blobsFolder + "/" + algorithm + "/" + hex[:2] + "/" + hex + "/data"
}

// parseBlob reads blobs/ALGORITHM/XX/HEX/data.
func parseBlob(path string) (model.Digest, bool) {
	rest, name := cutLast(path)
	rest, hex := cutLast(rest)
	rest, prefix := cutLast(rest)
	rest, algorithm := cutLast(rest)
	if rest != blobsFolder || name != "data" || len(prefix) != 2 || !strings.HasPrefix(hex, prefix) {
		return model.Digest{}, false
	}
	return parseDigest(algorithm, hex)
}

// parseLink reads FOLDER/ALGORITHM/HEX/link, which is how a repository names a
// layer, a manifest, or a manifest that a tag has had.
func parseLink(path string) (folder string, digest model.Digest, ok bool) {
	rest, name := cutLast(path)
	rest, hex := cutLast(rest)
	folder, algorithm := cutLast(rest)
	if name != "link" {
		return "", model.Digest{}, false
	}
	digest, ok = parseDigest(algorithm, hex)
	return folder, digest, ok
}

// parseUpload reads repositories/REPOSITORY/_uploads/ID/FILE.
func parseUpload(path string) (repository, id string, ok bool) {
	repository, rest, ok := strings.Cut(strings.TrimPrefix(path, repositoriesFolder+"/"), "/_uploads/")
	id, _, _ = strings.Cut(rest, "/")
	return repository, id, ok
}

func parseDigest(algorithm, hex string) (model.Digest, bool) {
	digest, err := model.ParseDigest(algorithm + ":" + hex)
	return digest, err == nil
}

func cutLast(path string) (folder, name string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(0, i)], path[i+1:]
}
