package input

import (
	"bytes"
	"io"
	"iter"
	"strings"
)

// File is a whole text file.
type File struct {
	// Name is the file's name for messages.
	Name string
	// Text is UTF-8 with LF line endings and no byte-order mark.
	Text []byte
}

// Read reads a file, or Stdin, that may have at most limit bytes.
func Read(path string, limit int64) (*File, error) {
	r, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.ReadAll()
}

// ReadFrom is Read for text that is not in a file of its own.
func ReadFrom(name string, source io.Reader, limit int64) (*File, error) {
	return newReader(name, source, limit).ReadAll()
}

// FromBytes is Read for content that is in memory already. It leaves raw unchanged.
func FromBytes(name string, raw []byte) (*File, error) {
	r := newReader(name, bytes.NewReader(raw), int64(len(raw)))
	r.size = int64(len(raw))
	return r.ReadAll()
}

// ReadAll reads the rest of the file.
func (r *Reader) ReadAll() (*File, error) {
	text, err := r.readRest()
	if err != nil {
		return nil, fileError(r.Name, err)
	}
	// The last is the byte-order mark of a file that was appended to another.
	for _, lineEnd := range []string{"\r\r\n", "\r\n", "\r", "\n\uFEFF"} {
		if bytes.Contains(text, []byte(lineEnd)) {
			text = bytes.ReplaceAll(text, []byte(lineEnd), []byte("\n"))
		}
	}
	// A search of such a file would find no image, and say nothing.
	if at := bytes.IndexByte(text, 0); at >= 0 {
		return nil, Errorf(r.Name, 1+newlines(text[:at]),
			"not text: it has a zero byte; if it is UTF-32, or UTF-16 with no byte-order mark, save it as UTF-8; if it is compressed, unpack it first")
	}
	return &File{Name: r.Name, Text: bytes.TrimLeft(text, "\uFEFF")}, nil
}

func (r *Reader) readRest() ([]byte, error) {
	if r.size == 0 {
		return readPipe(r.Reader)
	}
	buffer := bytes.NewBuffer(make([]byte, 0, r.size+bytes.MinRead))
	_, err := buffer.ReadFrom(r.Reader)
	return buffer.Bytes(), err
}

// Lines yields the entries of a list with their line numbers. It drops blank
// lines, the space around an entry, and comments: a # that starts a word.
func (f *File) Lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for raw := range bytes.Lines(f.Text) {
			number++
			line := string(raw)
			for _, comment := range []string{" #", "\t#"} {
				line, _, _ = strings.Cut(line, comment)
			}
			line = strings.TrimSpace(line)
			if line != "" && line[0] != '#' && !yield(number, line) {
				return
			}
		}
	}
}

func newlines(text []byte) int { return bytes.Count(text, []byte("\n")) }
