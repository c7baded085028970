package input

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	byteOrderMark = "\uFEFF"
	sniffLength   = 256
)

// sniff tells the encoding from a file's first bytes. Nil is plain UTF-8.
func sniff(head []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(head, []byte(byteOrderMark)):
		return unicode.UTF8BOM
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	// With no mark, UTF-16 shows in the zero half of each ASCII character.
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case zeros[1] > 4*zeros[0]+len(head)/16:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > 4*zeros[1]+len(head)/16:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// isArchive recognises gzip, zip, xz and zstd.
func isArchive(head []byte) bool {
	return slices.ContainsFunc([]string{"\x1f\x8b", "PK\x03\x04", "\xfd7zXZ", "\x28\xb5\x2f\xfd"}, func(magic string) bool {
		return bytes.HasPrefix(head, []byte(magic))
	})
}

// unifyNewlines turns CRLF and CR into LF, in place, and returns the ending
// that the first such line had.
func unifyNewlines(text []byte) (unified []byte, newline string) {
	unified = text[:0]
	for {
		line, rest, found := bytes.Cut(text, []byte("\r"))
		if !found && newline == "" {
			return text, "\n"
		}
		unified = append(unified, line...)
		if !found {
			return unified, newline
		}
		ending := "\r"
		// A file that was converted twice has CR CR LF.
		for _, tail := range []string{"\n", "\r\n"} {
			if after, ok := bytes.CutPrefix(rest, []byte(tail)); ok {
				rest, ending = after, "\r\n"
				break
			}
		}
		if newline == "" {
			newline = ending
		}
		unified, text = append(unified, '\n'), rest
	}
}
