// Package fault names the failures for which the command line knows a way out,
// such as a flag. Package cli/advice has the words for each.
package fault

import "fmt"

// Cause is a kind of failure, to be matched with errors.Is.
type Cause string

// The causes in kube.
const (
	NoCluster            Cause = "no cluster"
	NoKubeconfig         Cause = "no kubeconfig"
	LoginRefused         Cause = "login refused"
	UntrustedServer      Cause = "untrusted API server"
	Timeout              Cause = "timeout"
	NoImageAPI           Cause = "no image API"
	KindUnlisted         Cause = "kind cannot be listed" // the subject is the kind
	NotClusterWide       Cause = "no rights in the whole cluster"
	SpecForbidden        Cause = "editing spec tags is forbidden"
	PortForwardForbidden Cause = "port-forward is forbidden"
)

// The causes in registry.
const (
	PasswordInAddress   Cause = "password in the address"
	ConflictingTrust    Cause = "conflicting trust"
	UnreadableAuthority Cause = "unreadable authority"
	EmptyAuthority      Cause = "empty authority"
	TokenRefused        Cause = "token refused"
	WrongHostname       Cause = "wrong host name"
	InvalidCertificate  Cause = "invalid certificate"
	NoHTTPS             Cause = "no HTTPS" // the subject is the host
	Unreachable         Cause = "unreachable registry"
	Redirected          Cause = "redirected"
	NotIntegrated       Cause = "not the integrated registry"
	LayersForbidden     Cause = "reading layers is forbidden"

	// These are for any registry but the integrated one.
	UsersUnreadable   Cause = "the cluster of the users cannot be read"
	NoCatalog         Cause = "the repositories cannot be listed"
	BadPlatform       Cause = "bad platform"
	PlainHTTP         Cause = "plain HTTP"
	UntrustedRegistry Cause = "untrusted registry"
)

// The causes in a session, and in what it reads and changes.
const (
	KindsUnread      Cause = "kinds are unread" // the subject is their names, with commas
	OverLimit        Cause = "over the limit"
	OtherCluster     Cause = "made for another cluster"
	OtherContext     Cause = "another context is unreadable"
	EmptyContext     Cause = "empty name of a context"
	EmptyInUse       Cause = "empty path of users"
	UnreadableInUse  Cause = "unreadable users"
	PrunerUnread     Cause = "the ImagePruner is unread" // the subject is its kind
	ForeignNamespace Cause = "the state namespace is someone else's"
	RulesAmongPins   Cause = "rules in a file of pins"
	PlanBySize       Cause = "the plan goes by size"
	PlanKeepsTags    Cause = "the plan removes no tags"

	BadTokenFile     Cause = "bad token file"
	NoRegistry       Cause = "the cluster runs no registry" // the subject says why
	NoPortForward    Cause = "the port-forward failed too"  // the subject says why
	NoSpecRight      Cause = "no right to edit spec tags"
	Unpausable       Cause = "the registry cannot be paused"
	PauseForbidden   Cause = "pausing is forbidden"
	RestartForbidden Cause = "restarting is forbidden"
)

// The causes in a look at the registry's storage.
const (
	StorageUnknown   Cause = "the storage cannot be found"
	MostlyOrphans    Cause = "most of the storage is orphaned" // the subject is a limit that would allow it
	OrphansOverLimit Cause = "the orphans are over the limit"
)

// The causes in a check of tags.
const (
	RequestsUnread   Cause = "requests are unread" // the subject is the kind
	PlatformWithList Cause = "a platform with a list of what was pushed"
	NoVariables      Cause = "no variable is an image"
	BadRef           Cause = "bad setting of a ref"
	NoSuchRef        Cause = "no such ref" // the subject is the source
	RecordUnusable   Cause = "the recorded commit cannot be used"
)

func (c Cause) Error() string { return string(c) }

// Errorf is fmt.Errorf for an error of this cause, which adds nothing to the message.
func (c Cause) Errorf(format string, args ...any) error {
	return &Error{Cause: c, Err: fmt.Errorf(format, args...)}
}

// About marks an error with this cause and a subject.
func (c Cause) About(subject string, err error) error {
	return &Error{Cause: c, Subject: subject, Err: err}
}

// Error is a failure with its cause.
type Error struct {
	Cause Cause
	// Subject is what the way out must name, for the causes that have one.
	Subject string
	Err     error
}

func (e *Error) Error() string        { return e.Err.Error() }
func (e *Error) Unwrap() error        { return e.Err }
func (e *Error) Is(target error) bool { return target == e.Cause }
