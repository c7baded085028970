package model

import (
	"strings"
	"time"
)

// ObjectID identifies an object, whatever its API version.
type ObjectID struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// String returns "kind/name in namespace".
func (o ObjectID) String() string {
	text := strings.ToLower(o.Kind) + "/" + o.Name
	if o.Namespace != "" {
		text += " in " + o.Namespace
	}
	return text
}

// Phase is what a user's state says about its references.
type Phase uint8

const (
	// Active users run, or can start pods at any time.
	Active Phase = iota
	// Dormant users hold what they name, but pull it only on a rollback or when
	// someone instantiates them: a replica set scaled to zero, a controller
	// revision, a finished job or build, a template, an old Helm revision.
	Dormant
	// Lost is a pod that is neither running, pending nor finished. It holds
	// what it names, though oc takes it for finished.
	Lost
	// Finished is a pod that has Succeeded or Failed. It holds what it names
	// only while it is young.
	Finished
)

// User is an object or a file that names images. Its references share it.
type User struct {
	ObjectID
	Created time.Time
	Phase   Phase
	// Source is the file or the other context that it came from; empty for
	// the cluster under review.
	Source string
	// ResolveNames is set by alpha.image.policy.openshift.io/resolve-names, on
	// the object or on its pod template.
	ResolveNames bool
	State        State
	// LastRun is when a job or a build ended, or a cron job last started one; else zero.
	LastRun time.Time
	// Owner is its controller, or zero. It is given the user's namespace, though
	// it may be of a kind that has none.
	Owner ObjectID
}

// Strength is how firmly a reference holds an image. The zero value holds most.
type Strength uint8

const (
	// InUse means that something runs the image or will pull it.
	InUse Strength = iota
	// Mentioned is a string in an unknown kind. The user may overrule it.
	Mentioned
	// Record is a trace of the past, which is shown and holds nothing.
	Record
)

// Form says how to read a reference's text.
type Form uint8

const (
	// PullSpec is an image field as written. It may be short, or not parse.
	PullSpec Form = iota
	// Found is one hit of FindImageRefs in a longer string, an argument, an env
	// value or an unknown field. It is a guess, so it is never called invalid
	// or broken.
	Found
	// ImageID is a pod status's imageID, in any runtime's form.
	ImageID
	// StreamTag is "stream:tag" or "stream", in Namespace.
	StreamTag
	// StreamImage is "stream@digest" in Namespace. The digest may be cut short.
	StreamImage
	// EveryTag is "stream" in Namespace, and holds each tag's newest revision.
	EveryTag
	// WholeStream is a pull spec whose tag is missing, so that it is unknown
	// which image was meant. It holds every revision of its stream.
	WholeStream
)

// Reference is one field in which a user names an image.
type Reference struct {
	User  *User
	Field string // such as spec.template.spec.containers[0].image
	Text  string
	// Namespace is where a stream's bare name is looked up. Empty means the
	// user's, and every namespace when the user has none or is a Template.
	Namespace string
	Form      Form
	Strength  Strength
	// Stock marks the fields that oc adm prune images reads too.
	Stock bool
}

// Mirror redirects pulls of Source, or of anything below it, to Mirrors.
type Mirror struct {
	Set     ObjectID
	Source  string // host[/path], or *.domain
	Mirrors []string
	ByTag   bool // it applies to pulls by tag, not by digest
}
