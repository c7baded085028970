package extract

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

var (
	commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*\n?`)
	// A line goes on after a backslash, or a backtick if a directive says so.
	backslashed       = regexp.MustCompile(`\\(?:[ \t\r]*\n)+`)
	backticked        = regexp.MustCompile("`(?:[ \t\r]*\n)+")
	backtickDirective = regexp.MustCompile("(?im)^# *escape *= *`")
	fromOption        = regexp.MustCompile(`^--(?:from=|mount=(?:.*,)?from=)([^,]+)`)
)

// dockerfile reads the images that a build's inline Dockerfile starts or copies from.
func dockerfile(c cursor, spec wire.Value) {
	source := spec.Get("source", "dockerfile")
	text, ok := filled(source)
	if !ok {
		return
	}
	c = c.inside()
	for argument := range spec.Get("strategy", "dockerStrategy", "buildArgs").Children() {
		c.parameters.add(argument.Get("name").String(), argument.Get("value"))
	}
	d := dockerfileReader{cursor: c, source: source, stages: map[string]bool{"scratch": true}}
	continuation := backslashed
	if backtickDirective.MatchString(text) {
		continuation = backticked
	}
	text = continuation.ReplaceAllString(commentLine.ReplaceAllString(text, ""), "")
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 1 {
			d.instruction(strings.ToUpper(words[0]), words[1:])
		}
	}
}

type dockerfileReader struct {
	cursor
	source wire.Value
	stages map[string]bool
}

func (d dockerfileReader) instruction(name string, words []string) {
	switch name {
	case "ARG":
		for _, word := range words {
			name, value, _ := strings.Cut(word, "=")
			d.parameters.addText(name, strings.Trim(value, `"'`))
		}
	case "FROM":
		d.from(words)
	case "COPY", "ADD", "RUN", "ONBUILD":
		for _, word := range words {
			if match := fromOption.FindStringSubmatch(word); match != nil {
				d.image(match[1])
			}
		}
	}
}

func (d dockerfileReader) from(words []string) {
	for len(words) > 1 && strings.HasPrefix(words[0], "--") {
		words = words[1:]
	}
	d.image(words[0])
	if len(words) > 2 && strings.EqualFold(words[1], "as") {
		d.stages[strings.ToLower(words[2])] = true
	}
}

// image passes over a stage, by name or by number. A FROM that does not parse
// is no fault, since the build's strategy may replace it.
func (d dockerfileReader) image(name string) {
	name = strings.Trim(name, `"'`)
	if _, err := strconv.Atoi(name); err == nil || d.stages[strings.ToLower(name)] {
		return
	}
	if _, err := model.ParseImageRef(name); err == nil || hasPlaceholder(name) {
		d.emitWhole(d.source, name, model.PullSpec)
	} else {
		d.emitHits(d.source, name)
	}
}
