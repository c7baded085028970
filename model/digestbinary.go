package model

import "crypto/sha256"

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
