package policy

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/prune-review/prune-review/model"
)

// ErrNoPinsFile is the cause when there is nowhere to save a pin.
var ErrNoPinsFile = errors.New("there is no file for the pin")

// Options names every source of a policy.
type Options struct {
	Flags Flags
	// Name is a path, Cluster, or empty.
	Name string
	// PinsFile returns the path of a cluster's own pins, or "" if it has none.
	PinsFile func(model.Cluster) string
	// Signed is set for a review of a saved plan.
	Signed *Signed
	// AnyRegistry lets the files name repositories of any depth.
	AnyRegistry bool
}

// Signed is the policy of a saved plan.
type Signed struct {
	Policy model.Policy
	// Name is its source, as in Options.
	Name string
}

// Layers is the policy of one command. Any goroutine may use it.
type Layers struct {
	flags    Flags
	pinsFile func(model.Cluster) string
	// current holds the sources, which Save replaces.
	current atomic.Pointer[[]source]
	// planned is a saved plan's policy, and signed is that under the flags. Both may be nil.
	planned, signed *model.Policy
}

// Open reads the policy files once, so that a mistake shows before a long load.
func Open(o Options) (*Layers, error) {
	l := &Layers{flags: o.Flags, pinsFile: o.PinsFile}
	another := o.Signed != nil && !sameSource(o.Name, o.Signed.Name)
	named, err := openSource(o.Name, o.Signed != nil && !another, o.AnyRegistry)
	if err != nil {
		return nil, err
	}
	sources := []source{named}
	if o.Signed != nil {
		l.planned, l.signed = &o.Signed.Policy, new(o.Flags.citedToPlan(o.Flags.Over(o.Signed.Policy)))
	}
	if another && o.Signed.Name != "" {
		own, err := openSource(o.Signed.Name, true, o.AnyRegistry)
		if err != nil {
			return nil, err
		}
		sources = append(sources, own)
	}
	l.current.Store(&sources)
	return l, nil
}

// sources starts with the one that was named. A saved plan's own may follow.
func (l *Layers) sources() []source { return *l.current.Load() }

// Name is the policy that was named, or that Save has written since: a path, Cluster, or empty.
func (l *Layers) Name() string { return l.sources()[0].name }

// SkipKinds returns the kinds that the named file has skipped from the start, and still does.
func (l *Layers) SkipKinds() ([]string, error) {
	named := l.sources()[0]
	if len(named.opened.SkipKinds) == 0 {
		return nil, nil
	}
	now, err := named.read(nil)
	dropped := func(kind string) bool { return !slices.Contains(now.SkipKinds, kind) }
	return slices.DeleteFunc(slices.Clone(named.opened.SkipKinds), dropped), err
}

// AddPin writes to the named file, or else to the cluster's own pins file. It returns the path.
func (l *Layers) AddPin(cluster model.Cluster, pin model.Pin) (string, error) {
	path := l.Name()
	if !IsFile(path) {
		path = l.pinsFile(cluster)
	}
	if path == "" {
		return "", ErrNoPinsFile
	}
	return path, addPin(path, pin)
}

// RemovePin takes a pin out of the named file, or else out of the cluster's own pins file. It returns the path.
func (l *Layers) RemovePin(cluster model.Cluster, pin model.Pin) (string, error) {
	for _, path := range []string{l.Name(), l.pinsFile(cluster)} {
		if !IsFile(path) {
			continue
		}
		if file, err := ReadFor(path, true); err == nil && slices.ContainsFunc(file.Pins, samePinAs(pin)) {
			return path, removePin(path, pin)
		}
	}
	return "", fmt.Errorf("no policy file that can be read has the pin %s", pin.Ref)
}

// reading is what every source says at one moment.
type reading struct {
	files []File // by source
	pins  []model.Pin
}

func (l *Layers) read(cluster model.Cluster, pruner *model.ScheduledPruner) (now reading, err error) {
	for i, s := range l.sources() {
		file, err := s.read(pruner)
		// Naming another policy is the way on for a plan whose ImagePruner has gone.
		if err != nil && (i == 0 || !errors.Is(err, ErrNoPruner)) {
			return reading{}, err
		}
		now.files, now.pins = append(now.files, file), append(now.pins, file.Pins...)
	}
	var own []model.Pin
	if path := l.pinsFile(cluster); path != "" {
		_, anyRegistry := cluster.Registry()
		own, err = ReadPinsFor(path, anyRegistry)
	}
	now.pins = append(now.pins, own...)
	return now, err
}
