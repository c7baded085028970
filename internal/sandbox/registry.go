package sandbox

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

const (
	tokenPath  = "/openshift/token"
	imageGroup = "image.openshift.io"
)

func (s *Server) serveRegistry(w http.ResponseWriter, raw *http.Request, r Request) {
	if r.Path == "/" || r.Path == "/healthz" {
		return
	}
	w.Header().Set("Docker-Distribution-Api-Version", "registry/2.0")
	w.Header().Set("X-Registry-Supports-Signatures", "1")
	blob, isAdmin := strings.CutPrefix(r.Path, "/admin/blobs/")
	switch target, inRepo := parseTarget(r.Path); {
	case r.Path == tokenPath:
		s.serveToken(w, raw)
	case r.Path == "/v2/":
		if s.admit(w, raw, Access{}) {
			writeJSON(w, http.StatusOK, struct{}{})
		}
	case r.Path == "/v2/_catalog":
		if s.admit(w, raw, Access{Verb: "list", Group: imageGroup, Resource: "imagestreams"}) {
			s.cluster.serveCatalog(w, r)
		}
	case isAdmin && isDigest(blob):
		s.deleteBlob(w, raw, blob)
	case inRepo:
		s.serveRepository(w, raw, target)
	default:
		http.NotFound(w, raw)
	}
}

func pruneAccess() Access { return Access{Verb: "delete", Group: imageGroup, Resource: "images"} }

// deleteBlob checks nothing, not even the read-only mode, and leaves the blob's links.
func (s *Server) deleteBlob(w http.ResponseWriter, raw *http.Request, digest string) {
	if raw.Method != http.MethodDelete {
		w.WriteHeader(http.StatusMethodNotAllowed)
	} else if s.admit(w, raw, pruneAccess()) {
		s.cluster.RemoveBlob(digest)
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *Server) serveRepository(w http.ResponseWriter, raw *http.Request, target link) {
	namespace, name := splitName(target.repo)
	pull := Access{Verb: "get", Group: imageGroup, Resource: "imagestreams", Subresource: "layers", Namespace: namespace, Name: name}
	switch {
	case raw.Method == http.MethodGet || raw.Method == http.MethodHead:
		if s.admit(w, raw, pull) {
			s.cluster.servePull(w, raw, target)
		}
	case !s.admit(w, raw, pruneAccess()):
	case raw.Method != http.MethodDelete || s.readOnly.Load():
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "Method not allowed", http.StatusMethodNotAllowed)
	default:
		if status, code := s.cluster.unlink(target); code != "" {
			registryError(w, status, code)
		} else {
			w.WriteHeader(status)
		}
	}
}

// parseTarget reads /v2/NAMESPACE/STREAM/KIND/NAME. The name may be a tag, or "list" for "tags".
func parseTarget(path string) (link, bool) {
	parts := strings.Split(path, "/")
	if len(parts) != 6 || parts[1] != "v2" {
		return link{}, false
	}
	target := link{repo: parts[2] + "/" + parts[3], kind: linkKind(parts[4]), digest: parts[5]}
	return target, target.kind == manifestLink || target.kind == layerLink && isDigest(target.digest) || target.listsTags()
}

func (l link) listsTags() bool { return l.kind == "tags" && l.digest == "list" }

func isDigest(text string) bool {
	algorithm, hex, _ := strings.Cut(text, ":")
	return algorithm != "" && len(hex) >= 32 && strings.Trim(hex, "0123456789abcdef") == ""
}

// tokenOf returns the API token of a request, which is its bearer token or its password.
func tokenOf(raw *http.Request) string {
	if _, password, ok := raw.BasicAuth(); ok {
		return password
	}
	return strings.TrimPrefix(raw.Header.Get("Authorization"), "Bearer ")
}

// serveToken hands the API token back: scopes grant nothing.
func (s *Server) serveToken(w http.ResponseWriter, raw *http.Request) {
	token := tokenOf(raw)
	for _, scope := range raw.URL.Query()["scope"] {
		if repo, ok := strings.CutPrefix(scope, "repository:"); ok && strings.Count(repo, "/") != 1 {
			writeJSON(w, http.StatusUnauthorized, map[string]string{"details": "the repository name must be of the format <project>/<name>"})
			return
		}
	}
	if token != "" {
		if valid, _ := s.allows(token, Access{}); !valid {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
	}
	token = cmp.Or(token, "anonymous")
	writeJSON(w, http.StatusOK, map[string]string{"token": token, "access_token": token})
}

// admit reports whether the request may go on, and answers it if not. A missing right gets the
// same 401 as a bad token.
func (s *Server) admit(w http.ResponseWriter, raw *http.Request, access Access) bool {
	challenge := fmt.Sprintf(`Bearer realm="https://%s%s"`, raw.Host, tokenPath)
	if token := tokenOf(raw); token != "" {
		allowed, err := s.allows(token, access)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest)
			return false
		}
		if allowed {
			return true
		}
		challenge = `Basic realm=openshift,error="access denied"`
	}
	w.Header().Set("WWW-Authenticate", challenge)
	registryError(w, http.StatusUnauthorized, "UNAUTHORIZED")
	return false
}

func (s *Server) allows(token string, access Access) (bool, error) {
	if s.options.Delegate != nil {
		return s.options.Delegate(token, access)
	}
	u, ok := s.userOf(token)
	return ok && (access == Access{} || u.may(access)), nil
}

func registryError(w http.ResponseWriter, status int, code string) {
	message := strings.ToLower(strings.ReplaceAll(code, "_", " "))
	write(w, status, jsonType, fmt.Appendf(nil, `{"errors":[{"code":%q,"message":%q}]}`+"\n", code, message))
}
