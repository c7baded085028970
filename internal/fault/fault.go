// Package fault names the failures of kube and registry for which the command
// line knows a way out. It keeps them out of those packages' released API.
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
	BadPlatform       Cause = "bad platform"
	PlainHTTP         Cause = "plain HTTP"
	UntrustedRegistry Cause = "untrusted registry"
)

func (c Cause) Error() string { return string(c) }

// Errorf is fmt.Errorf for an error of this cause, which adds nothing to the message.
func (c Cause) Errorf(format string, args ...any) error {
	return &Error{Cause: c, Err: fmt.Errorf(format, args...)}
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
