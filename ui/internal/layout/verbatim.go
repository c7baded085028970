package layout

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Verbatim writes a line with its spaces as they are, and breaks it at the edge.
func (s *Block) Verbatim(line string) {
	for part := range strings.SplitSeq(ansi.Hardwrap(Plain.Of(line).Text, max(2, s.Width-2*Margin), true), "\n") {
		s.Lines = append(s.Lines, Line{Gap(Margin), Plain.Of(part)})
	}
}
