package flags

import (
	"fmt"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/prune-review/prune-review/internal/state"
)

// StateNamespace adds --state-namespace.
func StateNamespace(set *pflag.FlagSet, name *string) {
	*name = state.DefaultNamespace
	set.Var((*namespaceValue)(name), "state-namespace", "the `namespace` of the trash, the holds and the records of runs")
}

type namespaceValue string

func (v *namespaceValue) String() string { return string(*v) }
func (v *namespaceValue) Type() string   { return "string" }

func (v *namespaceValue) Set(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%q is not the name of a namespace: use lower-case letters, digits and dashes", name)
	}
	*v = namespaceValue(name)
	return nil
}
