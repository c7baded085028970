package files

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

type allowFile struct {
	Header
	Allow []allowEntry `json:"allow"`
}

type allowEntry struct {
	Ref      string `json:"ref"`
	Variable string `json:"variable"`
	Reason   string `json:"reason"`
}

func (e allowEntry) check() error {
	for _, pattern := range []string{e.Ref, e.Variable} {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("%q is not a valid pattern", pattern)
		}
	}
	switch {
	case e.Ref == "" && e.Variable == "":
		return errors.New("give the `ref` or the `variable` that is allowed")
	case strings.TrimSpace(e.Reason) == "":
		return errors.New("give a `reason`, so that the next reader knows when the entry can go")
	}
	return nil
}

// ReadAllowList reads the requests that may be missing, each with its reason.
func ReadAllowList(path string) ([]model.Allowance, error) {
	f, err := input.Read(path, input.MiB)
	if err != nil {
		return nil, err
	}
	var file allowFile
	doc, err := Decode(f, kindAllowList, &file, "allow", "ref", "variable", "reason")
	if err != nil {
		return nil, err
	}
	entries := input.Get(doc.Node(), "allow")
	list := make([]model.Allowance, len(file.Allow))
	for i, entry := range file.Allow {
		if err := entry.check(); err != nil {
			return nil, doc.ErrorAt(err, "allow", strconv.Itoa(i))
		}
		list[i] = model.Allowance{Ref: entry.Ref, Variable: entry.Variable, Reason: entry.Reason, Source: fmt.Sprintf("%s:%d", f.Name, entries.Content[i].Line)}
	}
	return list, nil
}
