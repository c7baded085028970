package kube

import (
	"io"

	"github.com/prune-review/prune-review/kube/internal/gitops"
	"github.com/prune-review/prune-review/kube/internal/manifest"
	"github.com/prune-review/prune-review/kube/internal/objects"
	"github.com/prune-review/prune-review/model"
)

// ReadDump reads the output of `oc get -o yaml` or `-o json`, or a folder of such
// files. A must-gather will do once the Images are added at its top, but it has
// only the platform's namespaces. The kinds and namespaces that a dump lacks are
// recorded, and named in warnings. Any Helm releases in it count as users.
func ReadDump(path string) (*model.Snapshot, error) { return manifest.ReadDump(path) }

// ReadReferences returns what the manifests in a file, below a folder, or on
// stdin for "-", say of images. Each user's Source is its file. A document of an
// unknown kind, or of none, is searched for mentions.
func ReadReferences(path string, stdin io.Reader) ([]model.Reference, error) {
	return manifest.ReadReferences(path, stdin)
}

// ReadObjects reads the manifests of a file, a folder or, for "-", stdin. A
// document that is not an object is an error: it may be one that was mangled.
func ReadObjects(path string, stdin io.Reader) ([]model.Object, error) {
	return objects.ReadObjects(path, stdin)
}

// SearchFiles returns every image that the files of a repository may use, given
// their paths and contents. documents are YAML, JSON or templates of them, and
// texts are anything else. Unlike ReadReferences it guesses: it searches known
// kinds too, joins a tag in one file to a repository in another, and gives a
// model.WholeStream where the tag is a parameter.
func SearchFiles(documents, texts map[string][]byte) ([]model.Reference, error) {
	return gitops.Search(documents, texts)
}
