package policy

import (
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// Origins says what a policy is made from, as its files are now.
type Origins struct {
	// Name is as in Options.
	Name string
	// PinsFile is the cluster's own, which need not exist.
	PinsFile string
	// Overrides words the flags that change what is kept. It is the same for the same flags.
	Overrides string
	// Pins holds the pins of each of the two files.
	Pins     map[string][]model.Pin
	TeamPins bool
}

// Origins reads the files again.
func (l *Layers) Origins(snapshot *model.Snapshot) (Origins, error) {
	named := l.sources()[0]
	o := Origins{Name: named.name, PinsFile: l.pinsFile(snapshot.Cluster), Overrides: l.flags.overrides()}
	file, err := named.read(snapshot.Pruner)
	if err != nil {
		return o, err
	}
	o.Pins, o.TeamPins = map[string][]model.Pin{o.Name: file.Pins}, !file.IgnoreTeamPins
	if l.signed != nil && l.signed.IgnoreTeamPins {
		o.TeamPins = false
	}
	if o.PinsFile != "" {
		o.Pins[o.PinsFile], err = ReadPinsFor(o.PinsFile, false)
	}
	return o, err
}

func (f Flags) overrides() string {
	var words []string
	if f.KeepTagRevisions != nil {
		words = append(words, fmt.Sprint("keepTagRevisions=", *f.KeepTagRevisions))
	}
	if f.KeepYoungerThan != nil {
		words = append(words, "keepYoungerThan="+f.KeepYoungerThan.String())
	}
	if f.Scope.OverSizeLimit {
		words = append(words, "pruneOverSizeLimit")
	}
	for _, glob := range f.Over(model.Policy{}).Exclude {
		words = append(words, "exclude="+string(glob))
	}
	return strings.Join(words, ",")
}
