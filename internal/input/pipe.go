package input

import (
	"bytes"
	"cmp"
	"compress/flate"
	"errors"
	"io"
)

// pieceBytes is how much of a pipe is held as it is.
const pieceBytes = 8 << 20

// readPipe reads text of unknown length. It holds what it has read compressed, so that
// an endless pipe meets its limit long before it has taken that much memory. It
// stops early at a zero byte, for which the text will be refused anyway.
func readPipe(source io.Reader) ([]byte, error) {
	var pieces []*bytes.Buffer
	var last bytes.Buffer
	for {
		_, err := io.CopyN(&last, source, pieceBytes)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		if err != nil || bytes.IndexByte(last.Bytes(), 0) >= 0 {
			return joinPieces(pieces, last.Bytes())
		}
		piece, err := compress(last.Bytes())
		if err != nil {
			return nil, err
		}
		pieces = append(pieces, piece)
		last.Reset()
	}
}

func compress(text []byte) (*bytes.Buffer, error) {
	var packed bytes.Buffer
	w, err := flate.NewWriter(&packed, flate.BestSpeed)
	if err != nil {
		return nil, err
	}
	_, err = w.Write(text)
	return &packed, cmp.Or(err, w.Close())
}

func joinPieces(pieces []*bytes.Buffer, last []byte) ([]byte, error) {
	if len(pieces) == 0 {
		return last, nil
	}
	text := make([]byte, len(pieces)*pieceBytes, len(pieces)*pieceBytes+len(last))
	for i, piece := range pieces {
		if _, err := io.ReadFull(flate.NewReader(piece), text[i*pieceBytes:][:pieceBytes]); err != nil {
			return nil, err
		}
	}
	return append(text, last...), nil
}
