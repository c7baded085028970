package extract

import (
	"fmt"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// inventorySize is how many mentions make one object look like a list of everything.
const inventorySize = 500

// Findings is what objects other than streams and images add to a snapshot.
type Findings struct {
	References []model.Reference
	Mirrors    []model.Mirror
	SizeLimits map[string]int64
	Warnings   []string
	// PullerConfigMaps are the names that image pullers give their ConfigMaps.
	PullerConfigMaps []string

	pruner    *model.ScheduledPruner
	prunerJob *prunerJob
}

// Merge adds other's findings.
func (f *Findings) Merge(other Findings) {
	f.References = append(f.References, other.References...)
	f.Mirrors = append(f.Mirrors, other.Mirrors...)
	f.Warnings = append(f.Warnings, other.Warnings...)
	f.PullerConfigMaps = append(f.PullerConfigMaps, other.PullerConfigMaps...)
	for namespace, limit := range other.SizeLimits {
		f.limitSize(namespace, limit)
	}
	if other.pruner != nil {
		f.pruner = other.pruner
	}
	if other.prunerJob != nil {
		f.prunerJob = other.prunerJob
	}
}

// Origin says where objects come from.
type Origin struct {
	// Source is a file or another context; empty for the cluster under review.
	Source string
	// Manifest is set for what people wrote, and no API server has accepted yet.
	Manifest bool
	// Thorough is set for files that someone gave so that their images are kept.
	// Every string of every kind is then searched, and Parts are collected.
	Thorough bool
}

// Users reads the objects that may name images. The zero value is ready for use.
type Users struct {
	Findings
	// Parts come only from a thorough reading.
	Parts   []Part
	strings sharedStrings
	scratch []byte
	visit   visit
}

// visit is the state of reading one object.
type visit struct {
	*Users
	user *model.User
	// kindOf is the function of that name. The table of kinds cannot call it directly, since it reads that table.
	kindOf func(wire.Value) Kind
	// known holds the strings whose meaning is known, which a search passes over.
	known      map[wire.Value]bool
	emitted    map[emission]bool
	parameters parameters
	// budget is what is left for substituting parameters.
	budget   int
	mentions int
	// thorough is set during the second pass of a thorough reading.
	thorough bool
	err      error
}

// Read takes one object, decoded by its kind's Schema or by none.
func (u *Users) Read(kind Kind, object wire.Value, origin Origin) error {
	meta := object.Get("metadata")
	user := &model.User{
		ObjectID: model.ObjectID{Group: kind.Group, Kind: kind.Name, Namespace: u.strings.of(meta.Get("namespace").Bytes()), Name: meta.Get("name").String()},
		Created:  meta.Get("creationTimestamp").Time(),
		Source:   origin.Source,
	}
	if kind.phase != nil {
		user.Phase = kind.phase(object)
	}
	if origin.Manifest && user.Phase == model.Lost {
		user.Phase = model.Active // a pod that has yet to be created has no phase
	}
	user.Owner = u.controllerOf(meta, user.Namespace)
	if kind.Plural != "" && !origin.Manifest {
		user.State, user.LastRun = stateOf(user, object)
	}
	v, before := u.begin(user), len(u.References)
	cursor{
		visit:   v,
		stored:  !origin.Manifest,
		literal: !origin.Manifest && kind.Plural != "",
		ocReads: kind.Stock && origin == Origin{},
	}.read(kind, object)
	if origin.Thorough {
		v.searchAgain(kind, object, before)
	}
	v.warn()
	if v.err != nil {
		return fmt.Errorf("%s: %w", user, v.err)
	}
	return nil
}

func (u *Users) begin(user *model.User) *visit {
	v := &u.visit
	*v = visit{Users: u, user: user, kindOf: kindOf, known: emptied(v.known), emitted: emptied(v.emitted), budget: expansionBudget}
	return v
}

// emptied drops a map that has grown, because clearing costs its whole capacity.
func emptied[K comparable](m map[K]bool) map[K]bool {
	if m == nil || len(m) > 64 {
		return map[K]bool{}
	}
	clear(m)
	return m
}

func (v *visit) warn() {
	if v.mentions > inventorySize {
		v.Warnings = append(v.Warnings, fmt.Sprintf(
			"%s mentions %d images, and they are all kept; if it only reports on them, leave its kind out with --skip-kind", v.user, v.mentions))
	}
	if v.budget < 0 {
		v.Warnings = append(v.Warnings, fmt.Sprintf("the parameters of %s expand too far, so some of its strings were searched as written", v.user))
	}
}
