package journal

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/model"
)

const (
	compressedSuffix = ".gz"
	// largeJournal is the size from which a journal is worth compressing.
	largeJournal = 16 << 20
)

// reader reads a journal's text.
type reader struct {
	io.Reader
	file *os.File
	// gzip is nil unless the file is compressed.
	gzip *gzip.Reader
}

func (r reader) Close() error { return r.file.Close() }

func open(path string) (reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return reader{}, fmt.Errorf("cannot read the journal: %w", err)
	}
	buffered := bufio.NewReader(file)
	if magic, _ := buffered.Peek(2); !bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		return reader{Reader: buffered, file: file}, nil
	}
	unpacked, err := gzip.NewReader(buffered)
	if err != nil {
		return reader{}, errors.Join(fmt.Errorf("cannot read %s: %w", path, err), file.Close())
	}
	return reader{Reader: unpacked, file: file, gzip: unpacked}, nil
}

// CompressLarge gzips the cluster's large finished journals in the state folder,
// other than the named one, to which a later run may add. It returns their new paths by the old.
func CompressLarge(cluster model.Cluster, named string) (moved map[string]string, err error) {
	moved = map[string]string{}
	namedInfo, _ := os.Stat(named)
	for _, path := range Paths("") {
		first, last := firstAndLast(path)
		info, statErr := os.Stat(path)
		if statErr != nil || info.Size() < largeJournal || isCompressed(path) || os.SameFile(info, namedInfo) ||
			first.Cluster.Server != cluster.Server || last.Step != stepEnd {
			continue
		}
		if err := compress(path, info, last); err != nil {
			return moved, fmt.Errorf("cannot compress %s: %w", path, err)
		}
		moved[path] = path + compressedSuffix
	}
	return moved, nil
}

// compress copies the last line into the gzip header, where it can be read at once.
// The file keeps its time, by which it expires.
func compress(path string, info os.FileInfo, last Record) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	target := path + compressedSuffix
	err = files.Write(target, func(w io.Writer) error {
		packed, err := gzip.NewWriterLevel(w, gzip.BestSpeed)
		if err == nil {
			packed.Extra, err = json.Marshal(last)
		}
		if err != nil {
			return err
		}
		_, err = io.Copy(packed, source)
		return errors.Join(err, packed.Close())
	})
	if err := errors.Join(err, source.Close()); err != nil {
		return err
	}
	if err := errors.Join(os.Chmod(target, info.Mode()), os.Chtimes(target, info.ModTime(), info.ModTime())); err != nil {
		return err
	}
	return os.Remove(path)
}

func isCompressed(path string) bool {
	file, err := open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return file.gzip != nil
}
