package ansible

import (
	"fmt"
	"strings"
)

// Pair holds the endings of two variables that make one request: agent_image_repo
// and agent_image_tag, for "_image_repo" and "_image_tag".
type Pair struct{ Repository, Tag string }

// ParsePair reads REPOSITORY_SUFFIX,TAG_SUFFIX.
func ParsePair(text string) (Pair, error) {
	repository, tag, _ := strings.Cut(text, ",")
	pair := Pair{Repository: strings.TrimSpace(repository), Tag: strings.TrimSpace(tag)}
	if pair.Repository == "" || pair.Tag == "" || pair.Repository == pair.Tag || strings.Contains(tag, ",") {
		return Pair{}, fmt.Errorf("%q is not two different endings: write them as in _image_repo,_image_tag", text)
	}
	return pair, nil
}

// variables names what one request reads. Without a tag, the first is a whole reference.
type variables struct{ first, tag string }

// variablesOf returns the requests that start from a variable. A repository
// with no tag beside it is none: it is usually a registry's host.
func (l *loader) variablesOf(name string, s scope) (all []variables) {
	for _, pair := range l.Pairs {
		if stem, ok := strings.CutSuffix(name, pair.Repository); ok && len(s.find(stem+pair.Tag)) > 0 {
			all = append(all, variables{first: name, tag: stem + pair.Tag})
		}
	}
	if len(all) == 0 && strings.HasSuffix(name, l.Suffix) {
		return []variables{{first: name}}
	}
	return all
}

func (r *resolver) reference(v variables) (string, error) {
	first, err := r.text(v.first)
	if err != nil || v.tag == "" {
		return first, err
	}
	tag, err := r.text(v.tag)
	switch {
	case err != nil:
		return "", err
	case strings.HasPrefix(tag, "sha256:"):
		return first + "@" + tag, nil
	}
	return first + ":" + tag, nil
}

// endings says what makes a variable a request.
func (l *loader) endings() string {
	text := l.Suffix
	for _, pair := range l.Pairs {
		text += fmt.Sprintf(", or in %s beside one in %s", pair.Repository, pair.Tag)
	}
	return text
}
