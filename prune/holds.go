package prune

import "github.com/prune-review/prune-review/model"

// hold says that one reference needs one entry.
type hold struct {
	ref   *model.Reference
	via   *route
	entry Entry
	by    holdKind
	// seenByOC is set when oc adm prune images sees this hold too.
	seenByOC bool
	// guessed is set when it is unknown which image a removed tag named.
	guessed bool
}

// holdKind says what a reference needs of an entry.
type holdKind uint8

const (
	byTag        holdKind = iota // this very revision
	byDigest                     // any revision of its stream that serves the digest
	byLooseImage                 // the image, from a repository that we cannot tell
)

// route is the steps from a reference to an entry, last step first.
type route struct {
	step   string
	before *route
}

func (r *route) then(step string) *route { return &route{step, r} }

func (r *route) steps() []string {
	if r == nil {
		return nil
	}
	return append(r.before.steps(), r.step)
}

var (
	runsDigest  = &route{step: "the pod runs this digest, whichever repository it came from"}
	runsConfig  = &route{step: "the node knows the image by its config digest"}
	looseDigest = &route{step: "no stream of that name lists the digest, so it is held wherever it is"}
	wholeStream = &route{step: "the tag is missing, so any revision of the stream may be the one meant"}
)

// fault is a reference that does not parse, or that the registry cannot serve.
type fault struct {
	ref     *model.Reference
	verdict model.FindingVerdict
	problem string
}

// resolved is where the snapshot's references lead.
type resolved struct {
	holds []hold // by entry, and then as compareHolds has it
	// firstHold[e] up to firstHold[e+1] are the holds on e.
	firstHold []int32
	faults    []fault
	replicas  replicas
	dependencies
	// released marks the entries whose holds are disregarded. Only a release sets it.
	released []bool
}

func (r *resolved) holdsOn(e Entry) []hold {
	if r.released != nil && r.released[e] {
		return nil
	}
	return r.holds[r.firstHold[e]:r.firstHold[e+1]]
}
