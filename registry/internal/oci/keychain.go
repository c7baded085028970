package oci

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
)

// Keychain has Docker's logins, and then Podman's. The library's own reads
// Podman's only on a machine that has no Docker config.
var Keychain = authn.NewMultiKeychain(authn.DefaultKeychain, podmanKeychain{})

type podmanKeychain struct{}

func podmanFiles() []string {
	if file := os.Getenv("REGISTRY_AUTH_FILE"); file != "" {
		return []string{file}
	}
	config := os.Getenv("XDG_CONFIG_HOME")
	if home, err := os.UserHomeDir(); err == nil && config == "" {
		config = filepath.Join(home, ".config")
	}
	var files []string
	for _, folder := range []string{os.Getenv("XDG_RUNTIME_DIR"), config} {
		if folder != "" {
			files = append(files, filepath.Join(folder, "containers", "auth.json"))
		}
	}
	return files
}

// Resolve takes the login for the longest leading part of the target, as Podman does.
func (podmanKeychain) Resolve(target authn.Resource) (authn.Authenticator, error) {
	for _, file := range podmanFiles() {
		var logins struct{ Auths map[string]authn.AuthConfig }
		content, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil || json.Unmarshal(content, &logins) != nil {
			return nil, fmt.Errorf("%s cannot be read as Podman's logins: repair it, or remove it and log in again", file)
		}
		for key := target.String(); key != "."; key = path.Dir(key) {
			if key == name.DefaultRegistry {
				key = "docker.io"
			}
			if login := logins.Auths[key]; login != (authn.AuthConfig{}) {
				return authn.FromConfig(login), nil
			}
		}
	}
	return authn.Anonymous, nil
}
