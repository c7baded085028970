package journal

import (
	"bufio"
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const maxJournalLine = 256 << 20

// line is one line of a journal, which is decoded only on demand.
type line struct {
	text   []byte
	number int
	// end is where its text ends in the file.
	end int
	// whole is false where a kill or a power cut may have torn the line.
	whole bool
}

// scan calls visit with each line until it returns false, and holds only one at a time.
func scan(path string, visit func(line) bool) error {
	file, err := open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, 256<<10), maxJournalLine)
	start, next, ended := 0, 0, true
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, token, err := bufio.ScanLines(data, atEOF)
		start, next, ended = next, next+advance, advance > 0 && data[advance-1] == '\n'
		return advance, token, err
	})
	for number := 1; lines.Scan(); number++ {
		whole := ended && bytes.IndexByte(lines.Bytes(), 0) < 0
		for part := range bytes.SplitSeq(lines.Bytes(), []byte{0}) {
			if len(bytes.TrimSpace(part)) > 0 && !visit(line{text: part, number: number, end: start + len(part), whole: whole}) {
				return nil
			}
			start += len(part) + 1
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("cannot read %s: %w", path, err)
	}
	return nil
}

// record is parseRecord with a faster decoder, for what is read at each review.
func (l line) record() (r Record, err error) {
	err = json.Unmarshal(bytes.TrimPrefix(l.text, []byte(byteOrderMark)), &r, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return r, err
}

// contentStep returns the step of a line about a link, a blob or an image, or "".
// Nearly all lines are such, and decoding them would be most of the cost.
func (l line) contentStep() Step {
	rest, ok := bytes.CutPrefix(l.text, []byte(`{"step":"`))
	name, _, _ := bytes.Cut(rest, []byte(`"`))
	for _, step := range [...]Step{StepBlob, StepLayerLink, StepManifestLink, StepImage} {
		if ok && l.whole && string(name) == string(step) {
			return step
		}
	}
	return ""
}
