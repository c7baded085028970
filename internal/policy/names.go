package policy

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// A pattern that can match nothing is refused, since the rule or the pin that
// has it would keep nothing, and nobody would notice.
var (
	pathPatternForm   = regexp.MustCompile(`^[a-z0-9._*?\[\]^\\-]+(/[a-z0-9._*?\[\]^\\-]+)*$`)
	streamPatternForm = regexp.MustCompile(`^[a-z0-9*?\[\]^\\-]+(/[a-z0-9._*?\[\]^\\-]+)?$`)
	tagPatternForm    = regexp.MustCompile(`^([\w.*?\\-]|\[[\w.^\\-]+\])+$`)
	resourceForm      = regexp.MustCompile(`^[A-Za-z0-9*][A-Za-z0-9.-]*$`)
)

// names is a list of names, for which one name may stand.
type names[Name ~string] []Name

func (n *names[Name]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '"' {
		return json.UnmarshalDecode(d, (*[]Name)(n))
	}
	*n = make([]Name, 1)
	return json.UnmarshalDecode(d, &(*n)[0])
}

// patterns is a list that matches everything when it is left out.
type patterns[Pattern ~string] names[Pattern]

func (p *patterns[Pattern]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	err := (*names[Pattern])(p).UnmarshalJSONFrom(d)
	if err == nil && *p != nil && len(*p) == 0 {
		return errors.New("the list is empty: name a pattern, or remove the key to match everything")
	}
	return err
}

func (p patterns[Pattern]) globs() []model.Glob {
	return seq.MapSlice(p, func(pattern Pattern) model.Glob { return model.Glob(pattern) })
}

const streamAdvice = "stream: write namespace/stream or namespace, in lower case"

type streamPattern string

func (p *streamPattern) UnmarshalText(text []byte) error {
	*p = streamPattern(text)
	return checkPattern(string(text), pathPatternForm, streamAdvice)
}

type tagPattern string

func (p *tagPattern) UnmarshalText(text []byte) error {
	*p = tagPattern(text)
	return checkPattern(string(text), tagPatternForm, "tag: write one tag's name")
}

func checkPattern(pattern string, form *regexp.Regexp, advice string) error {
	err := new(model.Glob).UnmarshalText([]byte(pattern))
	if err == nil && !form.MatchString(pattern) {
		return fmt.Errorf("%q can match no %s, with *, ? and [a-z] as wildcards", pattern, advice)
	}
	return err
}

// resourceName is a kind as --skip-kind takes it.
type resourceName string

func (r *resourceName) UnmarshalText(text []byte) error {
	*r = resourceName(text)
	if !resourceForm.Match(text) {
		return fmt.Errorf("%q is not a kind: write resource.group, as in tasks.tekton.dev", text)
	}
	return nil
}

type pinRef string

func (r *pinRef) UnmarshalText(text []byte) error {
	*r = pinRef(text)
	targets, err := model.Pin{Ref: string(text)}.RepositoryTargets()
	if err != nil {
		return err
	}
	return new(tagPattern).UnmarshalText([]byte(cmp.Or(targets[0].Tag, "*")))
}

// checkDepth refuses, for a cluster, the names that only a registry's repositories can have.
func (f File) checkDepth(anyRegistry bool) error {
	if anyRegistry {
		return nil
	}
	for _, rule := range f.Rules {
		for _, pattern := range rule.Streams {
			if err := checkPattern(string(pattern), streamPatternForm, streamAdvice); err != nil {
				return fmt.Errorf("%s: %w", rule.Source, err)
			}
		}
	}
	for _, pin := range f.Pins {
		if _, err := pin.Target(); err != nil {
			return fmt.Errorf("%s: %w", pin.Source, err)
		}
	}
	return nil
}
