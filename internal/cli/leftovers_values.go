package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"
)

// pathFlag is one use of --new or --old, and how many plain words came before it.
type pathFlag struct {
	list  *[]string
	after int
}

// pathsValue lets a shell's glob follow a flag, as in --old v1/*.yaml.
type pathsValue struct {
	list    *[]string
	uses    *[]pathFlag
	parsing *pflag.FlagSet
}

func (pathsValue) Type() string     { return "path" }
func (v pathsValue) String() string { return strings.Join(*v.list, ",") }

func (v pathsValue) Set(path string) error {
	*v.list, *v.uses = append(*v.list, path), append(*v.uses, pathFlag{v.list, v.parsing.NArg()})
	return nil
}

// takePaths gives each plain word to the --new or --old before it.
func (f *leftoversFlags) takePaths(words []string) error {
	for _, use := range slices.Backward(f.pathFlags) {
		*use.list, words = append(*use.list, words[use.after:]...), words[:use.after]
	}
	if len(words) > 0 {
		return fmt.Errorf("say which side %s is: put --old or --new before it", words[0])
	}
	return nil
}

// namespaceMap is the value of --map-namespace.
type namespaceMap map[string]string

func (namespaceMap) Type() string   { return "from=to" }
func (namespaceMap) String() string { return "" }

func (m namespaceMap) Set(pair string) error {
	from, to, _ := strings.Cut(pair, "=")
	if len(validation.IsDNS1123Label(from))+len(validation.IsDNS1123Label(to)) > 0 {
		return errors.New("give two namespaces, as FROM=TO")
	}
	if earlier, mapped := m[from]; mapped && earlier != to {
		return fmt.Errorf("%s is mapped to %s already", from, earlier)
	}
	m[from] = to
	return nil
}
