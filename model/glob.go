package model

import (
	"fmt"
	"path"
	"strings"
)

// Glob is a pattern with *, ? and [set], as path.Match takes it.
type Glob string

// UnmarshalText implements encoding.TextUnmarshaler, and refuses a bad pattern.
func (g *Glob) UnmarshalText(text []byte) error {
	if _, err := path.Match(string(text), ""); err != nil || len(text) == 0 {
		return fmt.Errorf("%q is not a pattern: use *, ? and [a-z], and close every [", text)
	}
	*g = Glob(text)
	return nil
}

// Match reports whether the pattern matches all of name.
func (g Glob) Match(name string) bool {
	matched, _ := path.Match(string(g), name)
	return matched
}

// IsLiteral reports whether the pattern matches only its own text.
func (g Glob) IsLiteral() bool { return !strings.ContainsAny(string(g), `*?[\`) }

// MatchStream matches namespace/name. A pattern with no slash matches every
// stream of the namespaces that it matches.
func (g Glob) MatchStream(stream StreamName) bool {
	if !strings.Contains(string(g), "/") {
		return g.Match(stream.Namespace)
	}
	if stream.Namespace != "" && !stream.IsStream() {
		return g.matchRepository(stream)
	}
	return g.Match(stream.String())
}

// matchRepository is MatchStream for a pattern with a slash and a name of any
// depth. After the first segment, a wildcard matches slashes too.
func (g Glob) matchRepository(name StreamName) bool {
	first, rest, _ := strings.Cut(string(g), "/")
	ordinary := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	return Glob(first).Match(name.Namespace) && Glob(ordinary(rest)).Match(ordinary(name.Name))
}
