package input

import (
	"bytes"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// File is a whole text file.
type File struct {
	// Name is the file's name for messages.
	Name string
	// Text is UTF-8 with LF line endings and no byte-order mark.
	Text     []byte
	encoding encoding.Encoding
	newline  string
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
	r, err := newReader(name, source, limit)
	if err != nil {
		return nil, err
	}
	return r.ReadAll()
}

// FromBytes is Read for content that is in memory already. It leaves raw unchanged.
func FromBytes(name string, raw []byte) (*File, error) {
	return ReadFrom(name, bytes.NewReader(raw), int64(len(raw)))
}

// ReadAll reads the rest of the file. Text that is not UTF-8 is taken for
// Windows-1252, in which Windows tools save it.
func (r *Reader) ReadAll() (*File, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, r.size+bytes.MinRead))
	if _, err := buffer.ReadFrom(r.Reader); err != nil {
		return nil, fileError(r.Name, err)
	}
	f := &File{Name: r.Name, encoding: r.encoding}
	f.Text, f.newline = unifyNewlines(buffer.Bytes())
	if at := bytes.IndexByte(f.Text, 0); at >= 0 {
		return nil, Errorf(f.Name, 1+newlines(f.Text[:at]), "not text: it has a zero byte; if tools with different encodings wrote parts of it, save it again as UTF-8")
	}
	if !utf8.Valid(f.Text) {
		f.encoding = charmap.Windows1252
		f.Text, _ = f.encoding.NewDecoder().Bytes(f.Text) // every byte decodes
	}
	// Joining files leaves their marks at the starts of lines.
	if bytes.Contains(f.Text, []byte(byteOrderMark)) {
		f.Text = bytes.ReplaceAll(f.Text, []byte("\n"+byteOrderMark), []byte("\n"))
		f.Text = bytes.TrimLeft(f.Text, byteOrderMark)
	}
	return f, nil
}

// Encode returns text in the encoding and with the line endings that f was saved in.
func (f *File) Encode(text []byte) ([]byte, error) {
	text = bytes.ReplaceAll(text, []byte("\n"), []byte(f.newline))
	if f.encoding == nil {
		return text, nil
	}
	raw, err := f.encoding.NewEncoder().Bytes(text)
	if err != nil {
		return nil, Errorf(f.Name, 0, "its encoding cannot hold the new text: save it as UTF-8")
	}
	return raw, nil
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
