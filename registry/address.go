package registry

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/prune-review/prune-review/internal/fault"
)

// Address is where a registry answers.
type Address struct {
	// Scheme is "http" or "https". Empty means HTTPS, or under Trust.Insecure
	// whichever of the two the registry speaks.
	Scheme string
	Host   string // host[:port]
}

// ParseAddress reads [http(s)://]host[:port]. Its errors do not repeat the
// text, which may hold a password.
func ParseAddress(text string) (Address, error) {
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	u, err := url.Parse(text)
	switch {
	case err != nil || !validHost(u):
		return Address{}, errors.New("expected [https://]host[:port]")
	case u.Scheme != "" && u.Scheme != "http" && u.Scheme != "https":
		return Address{}, fmt.Errorf("unsupported scheme %q: use https or http", u.Scheme)
	case u.User != nil:
		return Address{}, fault.PasswordInAddress.Errorf("a user or password is not allowed")
	case u.Path != "" && u.Path != "/":
		return Address{}, errors.New("a path is not allowed after the host")
	case u.RawQuery != "" || u.ForceQuery || u.Fragment != "":
		return Address{}, errors.New("a query or fragment is not allowed after the host")
	}
	return Address{Scheme: u.Scheme, Host: u.Host}, nil
}

func validHost(u *url.URL) bool {
	if _, err := strconv.ParseUint(u.Port(), 10, 16); err != nil && strings.HasSuffix(u.Host, ":"+u.Port()) {
		return false
	}
	_, err := name.NewRegistry(u.Host, name.StrictValidation)
	return err == nil && u.Hostname() != ""
}
