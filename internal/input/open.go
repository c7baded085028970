package input

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Units for a size limit.
const (
	MiB int64 = 1 << 20
	GiB int64 = 1 << 30
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// NotAFile reports whether a path is Stdin, a pipe, a device or a folder. One
// that does not exist is none of those.
func NotAFile(path string) bool {
	info, err := os.Stat(path)
	return path == Stdin || err == nil && !info.Mode().IsRegular()
}

// Reader streams a file as UTF-8 with no byte-order mark. Unlike Read, it
// leaves line endings as they are.
type Reader struct {
	*bufio.Reader
	// Name is the file's name for messages.
	Name string
	size int64 // 0 when unknown
	file *os.File
}

// Open starts to read a file, or Stdin, that may have at most limit bytes.
func Open(path string, limit int64) (*Reader, error) {
	if path == Stdin {
		return newReader("standard input", os.Stdin, limit), nil
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fileError(path, err)
	case info.IsDir():
		return nil, Errorf(path, 0, "this is a folder, where a file is expected")
	case info.Size() > limit:
		return nil, tooLarge(path, limit)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fileError(path, err)
	}
	r := newReader(path, file, limit)
	r.size, r.file = info.Size(), file
	return r, nil
}

func newReader(name string, source io.Reader, limit int64) *Reader {
	raw := http.MaxBytesReader(nil, io.NopCloser(source), limit)
	return &Reader{Name: name, Reader: bufio.NewReader(transform.NewReader(raw, unicode.BOMOverride(unicode.UTF8.NewDecoder())))}
}

// Close closes the file. It leaves standard input open.
func (r *Reader) Close() {
	if r.file != nil {
		_ = r.file.Close() // nothing was written
	}
}

func tooLarge(name string, limit int64) error {
	size := fmt.Sprintf("%d bytes", limit)
	switch {
	case limit%GiB == 0:
		size = fmt.Sprintf("%d GiB", limit/GiB)
	case limit%MiB == 0:
		size = fmt.Sprintf("%d MiB", limit/MiB)
	}
	return Errorf(name, 0, "too large: the limit for such a file is %s", size)
}
