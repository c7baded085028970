package oci

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/prune-review/prune-review/registry/internal/connect"
)

// StatusOf is 0 for an error that is not a refusal.
func StatusOf(err error) int {
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		return refusal.StatusCode
	}
	return 0
}

// IsManifestUnknown tells the registry's "no" from a 404 of its token service, or of something that is no registry.
func IsManifestUnknown(err error) bool {
	refusal, ok := errors.AsType[*transport.Error](err)
	return ok && refusal.StatusCode == http.StatusNotFound && refusal.Request != nil && strings.Contains(refusal.Request.URL.Path, "/manifests/")
}

// Explain words an error. It repeats no body of a reply, in which a server could echo a password.
func Explain(ref name.Reference, err error) error {
	answer := connect.Reply{Host: ref.Context().RegistryStr(), Status: StatusOf(err)}
	if failure, ok := errors.AsType[UnansweredError](err); ok && answer.Status == 0 {
		return failure
	}
	switch {
	case answer.Refused():
		return fmt.Errorf("the registry at %[1]s answered %[2]s: log in with `docker login %[1]s`; some registries also say this of a repository that does not exist", answer.Host, answer)
	case answer.Status != 0:
		return fmt.Errorf("the server at %s answered %s before it said anything of the image", answer.Host, answer)
	}
	return fmt.Errorf("cannot ask the registry at %s: %.300s", answer.Host, firstLine(err))
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}
