package endpoint

import (
	"context"
	"os"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/input"
)

// TokenFromFile returns a source that reads the file anew each time, so that a
// token can be replaced during a long run. A pipe gives its token only once.
func TokenFromFile(path string) (func(context.Context) (string, error), error) {
	first, err := readToken(path)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return func(context.Context) (string, error) { return first, nil }, nil
	}
	return func(context.Context) (string, error) { return readToken(path) }, nil
}

func readToken(path string) (string, error) {
	file, err := input.Read(path, input.MiB)
	if err != nil {
		return "", fault.BadTokenFile.Errorf("cannot read the token file: %w", err)
	}
	token := strings.TrimSpace(string(file.Text))
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fault.BadTokenFile.Errorf("the token file %s must hold one token and nothing else, as `oc whoami -t` prints it", path)
	}
	return token, nil
}
