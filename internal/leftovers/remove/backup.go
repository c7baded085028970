package remove

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/prune-review/prune-review/model"
)

// ErrBackup means that the backup's file could not be written.
var ErrBackup = errors.New("cannot write the backup, so the deletion stops")

const backupHeader = `# The manifests of the leftovers that prune-review was about to delete.
# "oc apply -f" on this file creates them again, as new objects with no status.
# It does not bring back a stream's images, a volume's data, a namespace's
# contents, or the objects that a deleted one owned.
`

// backupFile is a file of manifests. It is only ever appended to: an object
// that changes during the run is written again, and the later copy wins.
type backupFile struct {
	path  string
	file  *os.File
	saved map[model.ObjectID][sha256.Size]byte
}

func newBackupFile(path string) backupFile {
	return backupFile{path: path, saved: map[model.ObjectID][sha256.Size]byte{}}
}

// save returns once the objects are on disk.
func (b *backupFile) save(ctx context.Context, cluster Cluster, objects []model.Object) error {
	var text []byte
	for _, object := range objects {
		documents, err := cluster.Backup(ctx, object)
		if err != nil {
			return fmt.Errorf("cannot back up %s, so the deletion stops: %w", object.ObjectID, err)
		}
		sum := sha256.Sum256(documents)
		if sum != b.saved[object.ObjectID] {
			text = append(text, documents...)
			b.saved[object.ObjectID] = sum
		}
	}
	if len(text) == 0 {
		return nil
	}
	if err := b.write(text); err != nil {
		return fmt.Errorf("%w: %w", ErrBackup, err)
	}
	return nil
}

func (b *backupFile) write(text []byte) (err error) {
	if b.file == nil {
		if err := os.MkdirAll(filepath.Dir(b.path), 0o700); err != nil {
			return err
		}
		// It holds Secrets, and an earlier backup may be the only copy of others.
		b.file, err = os.OpenFile(b.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		text = append([]byte(backupHeader), text...)
	}
	_, err = b.file.Write(text)
	return errors.Join(err, b.file.Sync())
}
