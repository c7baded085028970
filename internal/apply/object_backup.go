package apply

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/prune-review/prune-review/model"
)

const backupHeader = `# The manifests of the leftovers that prune-review was about to delete.
# "oc apply -f" on this file creates them again, as new objects with no status.
# It does not bring back a stream's images, a volume's data, a namespace's
# contents, or the objects that a deleted one owned.
`

// objectBackup is a file of manifests. It is only ever appended to: an object
// that changes during the run is written again, and the later copy wins.
type objectBackup struct {
	path  string
	file  *os.File
	saved map[model.ObjectID][sha256.Size]byte
}

// save returns once the objects are on disk.
func (b *objectBackup) save(ctx context.Context, cluster ObjectCluster, objects []model.Object) error {
	if b.saved == nil {
		b.saved = map[model.ObjectID][sha256.Size]byte{}
	}
	var text []byte
	for _, object := range objects {
		documents, err := cluster.Backup(ctx, object)
		if err != nil {
			return fmt.Errorf("cannot back up %s, so the deletion stops: %w", object.ObjectID, err)
		}
		if sum := sha256.Sum256(documents); sum != b.saved[object.ObjectID] {
			text, b.saved[object.ObjectID] = append(text, documents...), sum
		}
	}
	if len(text) == 0 {
		return nil
	}
	if err := b.write(text); err != nil {
		return fmt.Errorf("cannot write the backup, so the deletion stops: %w\ngive --backup a new file in a folder that can be written", err)
	}
	return nil
}

func (b *objectBackup) write(text []byte) (err error) {
	if b.file == nil {
		if err := os.MkdirAll(filepath.Dir(b.path), 0o700); err != nil {
			return err
		}
		// It holds Secrets, and an earlier backup may be the only copy of others.
		if b.file, err = os.OpenFile(b.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			return err
		}
		text = append([]byte(backupHeader), text...)
	}
	_, err = b.file.Write(text)
	return errors.Join(err, b.file.Sync())
}

func (b *objectBackup) close() error {
	if b.file == nil {
		return nil
	}
	return b.file.Close()
}
