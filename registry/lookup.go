package registry

import (
	"github.com/prune-review/prune-review/registry/internal/lookup"
	"github.com/prune-review/prune-review/registry/internal/oci"
)

// LookupOptions say how to ask registries.
type LookupOptions struct {
	Trust Trust
	// Platform, as OS/ARCH[/VARIANT], makes an image count only if it has that platform.
	Platform string
	// Advise, if set, adds to a failure before it becomes the text of a model.Answer.
	Advise func(error) error
}

// Lookup reads from any registry, with the logins of the Docker keychain. It
// never sees a cluster's token. It is safe for concurrent use.
type Lookup struct{ *lookup.Lookup }

// NewLookup returns a Lookup. It sends nothing.
func NewLookup(options LookupOptions) (*Lookup, error) {
	l, err := lookup.New(oci.New(options.Trust.CAs, options.Trust.Insecure), options.Platform, options.Advise)
	if err != nil {
		return nil, err
	}
	return &Lookup{l}, nil
}
