package sandbox

import (
	"fmt"
	"net/http"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Access is an action, as RBAC sees it. An empty Namespace means all of them.
type Access struct {
	Verb, Group, Version, Resource, Subresource, Namespace, Name string
}

func (a Access) groupResource() schema.GroupResource {
	return schema.GroupResource{Group: a.Group, Resource: a.Resource}
}

// Authorizer reports whether a token is valid and, unless access is zero, whether it grants that.
type Authorizer func(token string, access Access) (allowed bool, err error)

type user struct {
	name string
	may  func(Access) bool
}

// AddUser adds a user with the rights that a function grants, in the API and in the registry, and
// returns the user's token. The admin may impersonate the user.
func (s *Server) AddUser(name string, may func(Access) bool) (token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	token = newToken()
	s.users[token] = user{name, may}
	return token
}

func (s *Server) userOf(token string) (user, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	u, ok := s.users[token]
	return u, ok
}

// named returns a user without rights if nobody has the name.
func (s *Server) named(name string) user {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, u := range s.users {
		if u.name == name {
			return u
		}
	}
	return user{name, func(Access) bool { return false }}
}

func (s *Server) authenticate(r Request) (user, error) {
	if s.options.Delegate != nil {
		return s.named("admin"), nil
	}
	u, ok := s.userOf(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	if !ok {
		return u, apierrors.NewUnauthorized("Unauthorized")
	}
	if name := r.Header.Get("Impersonate-User"); name != "" {
		return s.named(name), u.authorize(Access{Verb: "impersonate", Resource: "users", Name: name})
	}
	return u, nil
}

func (u user) authorize(a Access) error {
	if u.may(a) {
		return nil
	}
	return forbidden(u.name, a)
}

func forbidden(name string, a Access) error {
	where := "at the cluster scope"
	if a.Namespace != "" {
		where = fmt.Sprintf("in the namespace %q", a.Namespace)
	}
	resource := strings.TrimSuffix(a.Resource+"/"+a.Subresource, "/")
	return apierrors.NewForbidden(a.groupResource(), a.Name,
		fmt.Errorf("User %q cannot %s resource %q in API group %q %s", name, a.Verb, resource, a.Group, where)) //nolint:staticcheck // the API server's wording
}

// splitAPIPath returns the group and version of an API path, and its remaining segments.
func splitAPIPath(path string) (gv schema.GroupVersion, rest []string, ok bool) {
	parts := strings.Split(strings.Trim(path, "/"), "/")
	switch {
	case parts[0] == "api" && len(parts) >= 2:
		return schema.GroupVersion{Version: parts[1]}, parts[2:], true
	case parts[0] == "apis" && len(parts) >= 3:
		return schema.GroupVersion{Group: parts[1], Version: parts[2]}, parts[3:], true
	}
	return gv, nil, false
}

func accessOf(r Request) Access {
	gv, rest, _ := splitAPIPath(r.Path)
	if len(rest) == 0 {
		return Access{}
	}
	a := Access{Group: gv.Group, Version: gv.Version}
	if len(rest) > 2 && rest[0] == "namespaces" && rest[2] != "status" {
		a.Namespace, rest = rest[1], rest[2:]
	}
	rest = append(rest, "", "")
	a.Resource, a.Name, a.Subresource = rest[0], rest[1], rest[2]
	a.Verb = verbOf(r, a.Name != "")
	return a
}

func verbOf(r Request, named bool) string {
	switch watch := r.Query.Get("watch"); {
	case r.Method == http.MethodPost:
		return "create"
	case r.Method == http.MethodPut:
		return "update"
	case r.Method == http.MethodDelete && !named:
		return "deletecollection"
	case r.Method != http.MethodGet || named:
		return strings.ToLower(r.Method)
	case watch == "true" || watch == "1":
		return "watch"
	}
	return "list"
}

// review answers the two questions that every user may ask, and returns nil for other requests.
func review(r Request, u user) (Object, error) {
	switch r.Access.Resource {
	case "selfsubjectreviews":
		answer := &authenticationv1.SelfSubjectReview{}
		answer.SetGroupVersionKind(authenticationv1.SchemeGroupVersion.WithKind("SelfSubjectReview"))
		answer.Status.UserInfo = authenticationv1.UserInfo{Username: u.name, Groups: []string{"system:authenticated"}}
		return answer, nil
	case "selfsubjectaccessreviews":
		answer := &authorizationv1.SelfSubjectAccessReview{}
		if err := r.decode(answer); err != nil {
			return nil, err
		}
		answer.SetGroupVersionKind(authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectAccessReview"))
		a := answer.Spec.ResourceAttributes
		answer.Status.Allowed = a == nil || u.may(Access{a.Verb, a.Group, a.Version, a.Resource, a.Subresource, a.Namespace, a.Name})
		return answer, nil
	}
	return nil, nil
}
