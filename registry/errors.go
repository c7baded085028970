package registry

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/retry"
	"github.com/prune-review/prune-review/model"
)

// tokenError is a failure to get a token, which is no fault of the connection.
type tokenError struct{ error }

func (e tokenError) Unwrap() error { return e.error }

var (
	// ErrNoToken means that Options.Token has none to give.
	ErrNoToken error = tokenError{errors.New("the registry needs a token, and this login has none (a client certificate does not work there)\n" +
		"log in with `oc login`, or put a token in a file and pass --registry-token-file")}
	// ErrUnknownAuthority means that nobody in Trust has signed the registry's certificate.
	ErrUnknownAuthority = errors.New("signed by an unknown authority")
)

// connectionError explains why a request got no answer, and how to get one.
func connectionError(host string, err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if _, ok := errors.AsType[tokenError](err); ok {
		return err
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("the certificate of the registry at %s is %w\n"+
			"pass that authority's certificate with --certificate-authority, or accept the risk with --force-insecure", host, ErrUnknownAuthority)
	}
	if wrong, ok := errors.AsType[x509.HostnameError](err); ok {
		return fmt.Errorf("the certificate of the registry at %s is for another name: it is valid for %s\n"+
			"reach the registry by such a name with --registry-url, or accept the risk with --force-insecure", host, namesIn(wrong.Certificate))
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the certificate of the registry at %s is not valid: %w\n"+
			"check it and this machine's clock, or accept the risk with --force-insecure", host, invalid.Err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return fmt.Errorf("the registry at %[1]s does not speak HTTPS: %[2]w\n"+
			"check the port, or send the token unencrypted with --registry-url=http://%[1]s", host, err)
	}
	if errors.Is(err, model.ErrForbidden) { // from Options.Dial
		return err
	}
	return &model.TransientError{Err: fmt.Errorf("cannot reach the registry at %s: %w\n"+
		"check the network and any proxy, or give an address that works from here with --registry-url", host, err)}
}

func namesIn(certificate *x509.Certificate) string {
	names := slices.Clone(certificate.DNSNames)
	for _, address := range certificate.IPAddresses {
		names = append(names, address.String())
	}
	if len(names) == 0 {
		return "no host at all"
	}
	return fmt.Sprintf("%q", strings.Join(names, ", "))
}

func (r reply) String() string {
	text := strings.TrimSpace(fmt.Sprintf("%d %s", r.status, http.StatusText(r.status)))
	if r.code != "" {
		text += " (" + r.code + ")"
	}
	return text
}

func (r reply) redirects() bool { return r.status/100 == 3 }

// refused covers a bad token and a missing right, which the registry does not tell apart.
func (r reply) refused() bool {
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden
}

func (r reply) mayPass() bool {
	_, transient := errors.AsType[*model.TransientError](r.failure())
	return transient
}

// failure is the error for a reply that the caller did not hope for.
func (r reply) failure() error {
	err := fmt.Errorf("the registry at %s answered %s", r.host, r)
	switch {
	case r.redirects():
		return fmt.Errorf("%w, and a redirected %s is never followed\ngive the registry's own address with --registry-url", err, r.method)
	case r.status == http.StatusMethodNotAllowed:
		return fmt.Errorf("%w: it is read-only, or the stream still serves this content", err)
	case r.status == http.StatusBadRequest && r.code == "" && r.header.Get("Docker-Distribution-Api-Version") != "":
		return &model.TransientError{Err: fmt.Errorf("%w: it could not check the token with the API server", err)}
	}
	return retry.ForStatus(err, r.status, r.header)
}

// lacksRight is the error for a refusal. The fix ends the sentence "grant it with".
func (r reply) lacksRight(action, right, fix string) error {
	return fmt.Errorf("%s is %w by the registry at %s: the token lacks the right `%s`, or has expired\ngrant it with %s, or log in again",
		action, model.ErrForbidden, r.host, right, fix)
}

func (r reply) notIntegrated() error {
	return fmt.Errorf("%s is not OpenShift's integrated registry: it answered a %s with %s, unlike that registry\n"+
		"give this cluster's registry with --registry-url, or leave the flag out to have it found", r.host, r.method, r)
}
