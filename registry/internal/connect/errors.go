package connect

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
)

// ErrUnknownAuthority means that no trusted authority has signed a certificate.
var ErrUnknownAuthority = errors.New("signed by an unknown authority")

// Explain explains why a request got no answer.
func Explain(host string, err error) error {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return fmt.Errorf("the certificate of the registry at %s is %w", host, ErrUnknownAuthority)
	}
	if wrong, ok := errors.AsType[x509.HostnameError](err); ok {
		return fault.WrongHostname.Errorf("the certificate of the registry at %s is for another name: it is valid for %s", host, namesIn(wrong.Certificate))
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fault.InvalidCertificate.Errorf("the certificate of the registry at %s is not valid: %w", host, invalid.Err)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return &fault.Error{Cause: fault.NoHTTPS, Subject: host, Err: fmt.Errorf("the registry at %s does not speak HTTPS: %w", host, err)}
	}
	return &model.TransientError{Err: fault.Unreachable.Errorf("cannot reach the registry at %s: %w", host, err)}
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

// SpokePlainHTTP recognises the failure of a transport that sent HTTPS to a server of plain HTTP.
func SpokePlainHTTP(err error) bool {
	header, ok := errors.AsType[tls.RecordHeaderError](err)
	return ok && string(header.RecordHeader[:]) == "HTTP/"
}
