package wire

import (
	"bytes"
	"fmt"
)

// scanner steps through JSON. It checks the structure, and not what is inside
// a string, which lets it leap from quote to quote.
type scanner struct {
	data  []byte
	at    int
	depth int
}

func (s *scanner) expected(what string) error {
	return fmt.Errorf("not valid JSON: expected %s at byte %d", what, s.at)
}

// peek returns the next byte that is no space, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *scanner) end() error {
	if s.peek(); s.at < len(s.data) {
		return s.expected("the end")
	}
	return nil
}

// quoted consumes a string, and returns it with its quotes.
func (s *scanner) quoted() ([]byte, error) {
	if s.peek() != '"' {
		return nil, s.expected("a string")
	}
	for end := s.at + 1; ; end++ {
		n := bytes.IndexByte(s.data[end:], '"')
		if n < 0 {
			return nil, s.expected("a string that ends")
		}
		end += n
		backslashes := 0
		for s.data[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			quoted := s.data[s.at : end+1]
			s.at = end + 1
			return quoted, nil
		}
	}
}

// word consumes a number, true, false or null.
func (s *scanner) word() ([]byte, error) {
	start := s.at
	for s.at < len(s.data) && isWordByte(s.data[s.at]) {
		s.at++
	}
	word := s.data[start:s.at]
	isNumber := len(word) > 0 && (word[0] == '-' || '0' <= word[0] && word[0] <= '9')
	if !isNumber && string(word) != "true" && string(word) != "false" && string(word) != "null" {
		s.at = start
		return nil, s.expected("a value")
	}
	return word, nil
}

func isWordByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || c == '-' || c == '+' || c == '.' || c == 'E'
}

// each consumes the object or list that peek has found. visit must consume one
// value; it gets a member's key with its quotes, and nil for an item.
func (s *scanner) each(visit func(quotedKey []byte) error) error {
	closer := s.data[s.at] + ('}' - '{') // as far apart as [ and ]
	s.at++
	if s.depth++; s.depth > maxDepth {
		return errTooDeep
	}
	for more := s.peek() != closer; more; {
		var key []byte
		if closer == '}' {
			var err error
			if key, err = s.quoted(); err != nil {
				return err
			}
			if !s.take(':') {
				return s.expected("a colon")
			}
		}
		if err := visit(key); err != nil {
			return err
		}
		more = s.take(',')
	}
	if !s.take(closer) {
		return s.expected("a comma or " + string(closer))
	}
	s.depth--
	return nil
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// skip consumes any value.
func (s *scanner) skip() (err error) {
	switch s.peek() {
	case '"':
		_, err = s.quoted()
	case '{', '[':
		err = s.each(func([]byte) error { return s.skip() })
	default:
		_, err = s.word()
	}
	return err
}

func keyText(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') >= 0 {
		return unquote(quoted)
	}
	return quoted[1 : len(quoted)-1]
}
