package extract

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// imageLine matches a line that sets an image or a repository, and gives the value.
var imageLine = regexp.MustCompile(`(?i)(?:image|imagename|repository|newname)["']?\s*[:=]\s*(.+)`)

// ReadText searches a file that is not YAML, such as a chart's template, for mentions.
func (u *Users) ReadText(file *input.File) {
	cursor{visit: u.begin(&model.User{Source: file.Name}), strength: model.Mentioned}.searchLines(file)
}

func (c cursor) searchLines(file *input.File) {
	var nowhere wire.Value
	prefix := c.prefix
	for number, line := range file.Lines() {
		c.prefix = fmt.Sprintf("%sline %d", prefix, number)
		setting := imageLine.FindStringSubmatch(line)
		c.emitHits(nowhere, line)
		c.emitOpenTags(nowhere, line, setting != nil)
		if setting == nil {
			continue
		}
		// Its tag may be on any other line.
		if repository, ok := repositoryEnding(strings.TrimRight(setting[1], `"',`)); ok {
			c.emitWholeStream(nowhere, repository)
		}
	}
}
