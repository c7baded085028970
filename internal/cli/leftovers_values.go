package cli

import (
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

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
