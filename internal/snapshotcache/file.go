package snapshotcache

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/prune-review/prune-review/internal/folders"
	"github.com/prune-review/prune-review/model"
)

// maxFolderBytes bounds the caches of all clusters together.
const maxFolderBytes = 512 << 20

// read decodes nothing before the checksum, which ends the file, is known to match.
func read(path string, want header, wanted extent) (*model.Snapshot, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	isPrivate := runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0
	if !info.Mode().IsRegular() || !isPrivate || info.Size() < sha256.Size || info.Size() > maxFolderBytes {
		return nil, errors.New("not a file that write made")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	size, hash := info.Size()-sha256.Size, sha256.New()
	if _, err := io.CopyN(hash, file, size); err != nil {
		return nil, err
	}
	if sum, _ := io.ReadAll(file); !bytes.Equal(sum, hash.Sum(nil)) {
		return nil, errors.New("the checksum does not match")
	}
	return decode(io.NewSectionReader(file, 0, size), want, wanted)
}

// write does not sync: the checksum finds what a crash has torn.
func write(path string, h header, s *model.Snapshot, folderLimit int64) error {
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, "*.tmp")
	if err != nil {
		return err
	}
	err = cmp.Or(writeWithChecksum(file, h, s), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return folders.Trim(folder, folderLimit, isCacheFile)
}

func writeWithChecksum(file io.Writer, h header, s *model.Snapshot) error {
	out, hash := bufio.NewWriter(file), sha256.New()
	if err := encode(io.MultiWriter(out, hash), h, s); err != nil {
		return err
	}
	_, err := out.Write(hash.Sum(nil))
	return cmp.Or(err, out.Flush())
}

func isCacheFile(name string) bool {
	return slices.Contains([]string{".cache", ".tmp"}, filepath.Ext(name))
}
