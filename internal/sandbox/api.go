package sandbox

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func (s *Server) serveAPI(w http.ResponseWriter, raw *http.Request, r Request) {
	if err := s.routeAPI(w, raw, r); err != nil {
		writeError(w, err)
	}
}

func (s *Server) routeAPI(w http.ResponseWriter, raw *http.Request, r Request) error {
	u, err := s.authenticate(r)
	if err != nil {
		return err
	}
	if gv, _, ok := splitAPIPath(r.Path); ok && s.isDown(gv.Group) {
		return apierrors.NewServiceUnavailable("the server is currently unable to handle the request")
	}
	if r.Access == (Access{}) {
		return s.discover(w, r)
	}
	if answer, err := review(r, u); err != nil {
		return err
	} else if answer != nil {
		writeJSON(w, http.StatusCreated, answer)
		return nil
	}
	// As on a real server, rights come first: a kind that does not exist can be forbidden.
	if err := u.authorize(r.Access); err != nil {
		return err
	}
	if r.Access.Verb == "get" && r.Access.Subresource == "layers" {
		return s.serveLayers(w, r.Access)
	}
	res, ok := s.cluster.resourceFor(r.Access)
	switch allowed := slices.Contains(res.verbs, r.Access.Verb); {
	case !ok && !s.cluster.servesGroup(r.Access.Group):
		http.NotFound(w, raw) // plain text, like a proxy's
		return nil
	case !ok, !allowed && res.scope == Namespaced && r.Access.Namespace == "":
		return errNoRoute()
	case !allowed:
		return apierrors.NewMethodNotSupported(res.groupResource(), r.Access.Verb)
	}
	enc, err := s.negotiate(r, res)
	if err != nil {
		return err
	}
	switch r.Access.Verb {
	case "list":
		return s.list(w, r, enc)
	case "watch":
		return s.watch(raw.Context(), w, r, enc)
	}
	return s.serveObject(w, r, enc)
}

func (s *Server) serveObject(w http.ResponseWriter, r Request, enc encoder) error {
	e, err := s.cluster.handle(r, enc.resource)
	switch {
	case err != nil:
		return err
	case e == nil:
		writeJSON(w, http.StatusOK, statusObject(metav1.Status{Status: metav1.StatusSuccess}))
	case r.Access.Verb == "create":
		write(w, http.StatusCreated, enc.contentType(), enc.object(e))
	default:
		write(w, http.StatusOK, enc.contentType(), enc.object(e))
	}
	return nil
}

// resourceFor takes the lock.
func (c *Cluster) resourceFor(a Access) (resource, bool) {
	defer c.lock()()
	asked := resource{GroupVersionKind: schema.GroupVersionKind{Group: a.Group, Version: a.Version}, plural: a.Resource}
	for _, resources := range [][]resource{c.resources, c.stock} {
		if i := slices.IndexFunc(resources, asked.sameAddress); i >= 0 {
			r := resources[i]
			return r, (a.Subresource == "" || a.Subresource == "status") && (a.Namespace == "" || r.scope == Namespaced)
		}
	}
	return resource{}, false
}

// servesGroup takes the lock.
func (c *Cluster) servesGroup(group string) bool {
	return slices.ContainsFunc(c.discoverable(), func(r resource) bool { return r.Group == group })
}

func errNoRoute() error {
	return apierrors.NewGenericServerResponse(http.StatusNotFound, "", schema.GroupResource{}, "", "", 0, false)
}

func injectedError(status int, a Access) error {
	switch status {
	case http.StatusForbidden:
		return forbidden("admin", a)
	case http.StatusGone:
		return apierrors.NewResourceExpired("the provided continue parameter is too old")
	}
	return apierrors.NewGenericServerResponse(status, a.Verb, a.groupResource(), a.Name, http.StatusText(status), 0, false)
}

func statusObject(status metav1.Status) *metav1.Status {
	status.Kind, status.APIVersion = "Status", "v1"
	return &status
}

func writeError(w http.ResponseWriter, err error) {
	failure, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		failure = apierrors.NewBadRequest(err.Error())
	}
	writeJSON(w, int(failure.ErrStatus.Code), statusObject(failure.ErrStatus))
}

func writeJSON[T any](w http.ResponseWriter, status int, body T) {
	write(w, status, jsonType, must(json.Marshal(body)))
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client may hang up at any time
}
