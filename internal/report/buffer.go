package report

import (
	"bufio"
	"io"
)

const bufferBytes = 64 << 10

// buffered runs write on a buffer before w. The buffer keeps its first error for
// the final flush, so that write need not check each call.
func buffered(w io.Writer, write func(*bufio.Writer) error) error {
	buffer := bufio.NewWriterSize(w, bufferBytes)
	if err := write(buffer); err != nil {
		return err
	}
	return buffer.Flush()
}

// put writes text to a buffer, whose flush reports any error.
func put(w *bufio.Writer, parts ...string) {
	for _, part := range parts {
		_, _ = w.WriteString(part)
	}
}
