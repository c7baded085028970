package extract

import (
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// openTag matches the start of a tag or a digest that is filled in later, as in
// :${TAG}, :v{{ .tag }}, :%s, :<tag> and :" + tag.
var openTag = regexp.MustCompile(`(?::[\w.-]*|@(?:sha256:)?)(?:[$%<{]|["']\s*[+~]|["']\$)`)

// emitOpenTags holds the whole stream wherever text leaves the tag open. A
// default does not close it, since whoever applies the file may give another.
// A name with no slash counts only in an image's field: elsewhere it is a host.
func (c cursor) emitOpenTags(v wire.Value, text string, isImage bool) {
	if !strings.ContainsAny(text, "$%<{+~") {
		return
	}
	text = tightenPlaceholders(text)
	for _, match := range openTag.FindAllStringIndex(text, -1) {
		word := text[max(0, match[0]-2*maxNameBytes):match[0]]
		word = word[strings.LastIndexAny(word, " \t\n")+1:]
		for _, name := range c.expand(word) {
			_, address, isURL := strings.Cut(name, "://")
			if !isURL {
				address = name
			}
			if repository, ok := repositoryEnding(name); ok && (isImage || strings.Contains(address, "/")) {
				c.emitWholeStream(v, repository)
			}
		}
	}
}

func (c cursor) emitWholeStream(v wire.Value, repository string) {
	if key := (emission{repository + ":*", c.namespace, c.strength}); !c.emitted[key] {
		c.emitted[key] = true
		c.emit(v, repository, model.WholeStream)
	}
}

// repositoryEnding returns the repository that text ends with, if it has no tag.
func repositoryEnding(text string) (repository string, ok bool) {
	const probe = "end-of-text"
	for hit := range model.FindImageRefs(text + ":" + probe) {
		if hit.Tag == probe {
			return hit.Repository(), true
		}
		if strings.HasSuffix(text, hit.String()) {
			break
		}
	}
	return "", false
}
