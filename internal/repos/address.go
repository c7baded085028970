package repos

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/prune-review/prune-review/model"
)

// Address is a registry, or the repositories at and under one path of it.
type Address struct{ Host, Prefix string }

// ParseAddress reads HOST[/PREFIX], which may start with https://.
func ParseAddress(text string) (Address, error) {
	if before, _, found := strings.Cut(text, "@"); found && !strings.Contains(strings.ReplaceAll(before, "://", ""), "/") {
		return Address{}, errors.New("the registry's address holds a login: leave it out, and log in with `docker login` or `podman login`")
	}
	rest := strings.TrimPrefix(strings.TrimPrefix(text, "https://"), "http://")
	host, prefix, _ := strings.Cut(strings.TrimSuffix(rest, "/"), "/")
	if parsed, err := url.Parse("//" + host); err != nil || parsed.Hostname() == "" || parsed.Host != host || strings.HasSuffix(host, ":") {
		return Address{}, fmt.Errorf("%.300q is not a registry: write HOST[/PREFIX], as in registry.example:5000/team", text)
	}
	if _, err := model.ParseRepository(prefix); prefix != "" && err != nil {
		return Address{}, fmt.Errorf("write the registry as HOST[/PREFIX], with no tag or wildcard: %w", err)
	}
	return Address{Host: strings.TrimSuffix(strings.ToLower(host), ":443"), Prefix: prefix}, nil
}

func (a Address) String() string { return strings.TrimSuffix(a.Host+"/"+a.Prefix, "/") }

// Covers reports whether the repository is at or under the prefix.
func (a Address) Covers(repository model.StreamName) bool {
	return a.Prefix == "" || strings.HasPrefix(repository.String()+"/", a.Prefix+"/")
}
