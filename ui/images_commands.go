package ui

import (
	"regexp"
	"strings"
)

// adapt makes the commands in a message fit to be pasted.
func (r *imageReview) adapt(message string) string {
	if r.AdaptCommands == nil {
		return message
	}
	return r.AdaptCommands(message)
}

func (r *imageReview) adaptAll(messages []string) (adapted []string) {
	for _, message := range messages {
		adapted = append(adapted, r.adapt(message))
	}
	return adapted
}

// adaptCommand adapts a command that stands alone.
func (r *imageReview) adaptCommand(line string) string {
	return strings.Trim(r.adapt("`"+line+"`"), "`")
}

// shellWords matches each word of a command, with the spaces inside its quotes.
var shellWords = regexp.MustCompile(`(?:'[^']*'|\\.|[^ '])+`)

// command writes a command that can be pasted even if it takes several lines.
func (s *sheet) command(command string) {
	const continued = ` \`
	row := ""
	for _, word := range shellWords.FindAllString(command, -1) {
		if row != "" && (line{plain.of(row + " " + word + continued)}).width() > s.width-inset-margin {
			s.item(accent, row+continued)
			row = ""
		}
		row = strings.TrimPrefix(row+" "+word, " ")
	}
	s.item(accent, row)
}
