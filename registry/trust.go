package registry

import (
	"crypto/x509"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/input"
)

// Trust says which certificates to accept. The zero value accepts those that
// the system does.
type Trust struct {
	// CAs are PEM bundles to trust beside the system's.
	CAs [][]byte
	// Insecure accepts any certificate, and a registry that speaks only plain HTTP.
	Insecure bool
}

// LoadTrust trusts the authorities in a PEM file, if one is named, or else anything if insecure is set.
func LoadTrust(caFile string, insecure bool) (Trust, error) {
	if caFile == "" {
		return Trust{Insecure: insecure}, nil
	}
	if insecure {
		return Trust{}, fault.ConflictingTrust.Errorf("an authority cannot be specified with insecure connections")
	}
	file, err := input.Read(caFile, 16*input.MiB)
	if err != nil {
		return Trust{}, fault.UnreadableAuthority.Errorf("cannot read the certificate authority: %w", err)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(file.Text) {
		return Trust{}, fault.EmptyAuthority.Errorf("%s holds no certificate: expected PEM text with -----BEGIN CERTIFICATE-----", caFile)
	}
	return Trust{CAs: [][]byte{file.Text}}, nil
}
