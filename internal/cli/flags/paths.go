package flags

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// pathFlags lets a shell's glob follow a flag, as in --old v1/*.yaml, which
// arrives as one flag and several plain words.
type pathFlags struct{ uses []pathUse }

// pathUse is one use of such a flag.
type pathUse struct {
	list *[]string
	// listed counts the list's paths up to this one, and words the plain words before it.
	listed, words int
}

// value returns a repeatable flag of the set that is parsed.
func (p *pathFlags) value(parsed *pflag.FlagSet, list *[]string) pflag.Value {
	return pathsValue{p, parsed, list}
}

// take puts each plain word in its place in the list of the flag before it. It
// returns those that follow none.
func (p *pathFlags) take(words []string) []string {
	for _, use := range slices.Backward(p.uses) {
		*use.list, words = slices.Insert(*use.list, use.listed, words[use.words:]...), words[:use.words]
	}
	return words
}

type pathsValue struct {
	*pathFlags
	parsed *pflag.FlagSet
	list   *[]string
}

func (pathsValue) Type() string     { return "path" }
func (v pathsValue) String() string { return strings.Join(*v.list, ",") }

func (v pathsValue) Set(path string) error {
	*v.list = append(*v.list, path)
	v.uses = append(v.uses, pathUse{v.list, len(*v.list), v.parsed.NArg()})
	return nil
}
