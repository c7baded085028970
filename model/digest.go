package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unique"
)

const (
	sha256Prefix = "sha256:"
	shortDigits  = 12
)

var sha256Form = unique.Make(sha256Prefix)

// Digest names content by its hash. It has a fixed size and is comparable.
// The zero value is no digest.
type Digest struct {
	sum [sha256.Size]byte
	// form is sha256Form, or the whole text of a rare longer digest.
	form unique.Handle[string]
}

// ParseDigest reads a whole sha256, sha384 or sha512 digest.
func ParseDigest[Text string | []byte](text Text) (Digest, error) {
	if d, n := leadingDigest(text); n > 0 && n == len(text) {
		return d, nil
	}
	return Digest{}, fmt.Errorf("%q is not a digest: expected sha256: and 64 lower-case hex digits", string(text))
}

// DigestOf hashes content with SHA-256.
func DigestOf(content []byte) Digest {
	return Digest{sum: sha256.Sum256(content), form: sha256Form}
}

// leadingDigest returns the digest that text starts with and its length, or 0.
func leadingDigest[Text string | []byte](text Text) (Digest, int) {
	const start = len(sha256Prefix)
	if len(text) < start {
		return Digest{}, 0
	}
	var size int
	switch string(text[:start]) {
	case sha256Prefix:
		size = 32
	case "sha384:":
		size = 48
	case "sha512:":
		size = 64
	}
	end := start + 2*size
	if size == 0 || len(text) < end {
		return Digest{}, 0
	}
	d := Digest{form: sha256Form}
	for i := range size {
		high, low := hexValues[text[start+2*i]], hexValues[text[start+2*i+1]]
		if high|low > 0xf {
			return Digest{}, 0
		}
		d.sum[i%sha256.Size] = high<<4 | low
	}
	if size != sha256.Size {
		d.form = unique.Make(string(text[:end]))
	}
	return d, end
}

// hexValues maps a lower-case hex digit to its value, and all else to 0xff.
var hexValues = func() (values [256]byte) {
	for c := range values {
		values[c] = byte(strings.IndexByte("0123456789abcdef", byte(c)))
	}
	return values
}()

// IsZero reports whether d is no digest.
func (d Digest) IsZero() bool { return d.form == unique.Handle[string]{} }

// Equal reports whether the two are the same digest.
func (d Digest) Equal(other Digest) bool { return d == other }

// Compare orders digests, the SHA-256 ones as their texts are ordered.
func (d Digest) Compare(other Digest) int {
	if d.form == other.form {
		return bytes.Compare(d.sum[:], other.sum[:])
	}
	return strings.Compare(d.String(), other.String())
}

// AppendText appends "algorithm:hex" to b. It never fails.
func (d Digest) AppendText(b []byte) ([]byte, error) {
	if d.IsZero() {
		return b, nil
	}
	b = append(b, d.form.Value()...)
	if d.form == sha256Form {
		b = hex.AppendEncode(b, d.sum[:])
	}
	return b, nil
}

func (d Digest) String() string {
	var buffer [len(sha256Prefix) + 2*sha256.Size]byte
	text, _ := d.AppendText(buffer[:0])
	return string(text)
}

// Short returns the first twelve hex digits.
func (d Digest) Short() string {
	if d.IsZero() {
		return ""
	}
	return d.String()[len(sha256Prefix):][:shortDigits]
}

// HasPrefix reports whether d starts so, with or without its algorithm.
func (d Digest) HasPrefix(prefix string) bool {
	if d.IsZero() {
		return false
	}
	var buffer [len(sha256Prefix) + 2*sha256.Size]byte
	text, _ := d.AppendText(buffer[:0])
	if !strings.Contains(prefix, ":") {
		text = text[len(sha256Prefix):]
	}
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// MarshalText implements encoding.TextMarshaler.
func (d Digest) MarshalText() ([]byte, error) { return d.AppendText(nil) }

// UnmarshalText implements encoding.TextUnmarshaler. Empty text is no digest.
func (d *Digest) UnmarshalText(text []byte) (err error) {
	*d = Digest{}
	if len(text) > 0 {
		*d, err = ParseDigest(text)
	}
	return err
}

// MarshalBinary implements encoding.BinaryMarshaler. A SHA-256 digest is its
// sum, and any other is its text.
func (d Digest) MarshalBinary() ([]byte, error) {
	if d.form == sha256Form {
		return d.sum[:], nil
	}
	return d.MarshalText()
}

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (d *Digest) UnmarshalBinary(data []byte) error {
	if len(data) == sha256.Size {
		*d = Digest{sum: [sha256.Size]byte(data), form: sha256Form}
		return nil
	}
	return d.UnmarshalText(data)
}
