package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// check returns the first source that is incomplete or contradicts itself, with its line.
func (f sourcesFile) check(doc input.Document) error {
	if f.Roles == nil {
		return doc.Errorf("`roles` is missing: say where the roles are, as in `roles: {path: ansible/roles}`")
	}
	err := cmp.Or(doc.ErrorAt(f.Roles.check(), "roles"), doc.ErrorAt(f.Roles.Patches.check(), "roles", "patches"))
	for i, entry := range f.Vars {
		index := strconv.Itoa(i)
		err = cmp.Or(err, doc.ErrorAt(entry.check(), "vars", index))
		for _, source := range entry.ContextFrom {
			err = cmp.Or(err, doc.ErrorAt(source.check(), "vars", index, "contextFrom"))
		}
	}
	if err == nil && f.Pushed != nil {
		return doc.ErrorAt(f.Pushed.check(), "pushed")
	}
	return err
}

// check accepts nil, which is a source that was left out.
func (s *Source) check() error {
	switch {
	case s == nil:
		return nil
	case s.Path == "":
		return errors.New("`path` is missing; the top of a repository is `.`")
	case s.Git == "" && s.Ref != "":
		return errors.New("`ref` needs `git`")
	case s.Git == "" && s.Recorded != nil:
		return errors.New("`recorded` needs `git`: a plain path has only one version")
	}
	return s.Recorded.check()
}

func (e varsEntry) check() error {
	if e.Context != "" && len(e.ContextFrom) > 0 {
		return errors.New("give `context` or `contextFrom`, not both")
	}
	return e.Source.check()
}

func (e pushedEntry) check() error {
	if e.Image == "" {
		return e.Source.check()
	}
	if e.Git != "" || e.Ref != "" || e.Path == "" {
		return errors.New("`image` needs `path`, and goes with neither `git` nor `ref`")
	}
	_, err := model.ParseImageRef(e.Image)
	return cmp.Or(err, e.Recorded.check())
}

func (r *Record) check() error {
	if r == nil {
		return nil
	}
	if r.Image == "" || r.Label == "" {
		return errors.New("`recorded` needs both `image` and `label`")
	}
	_, err := model.ParseImageRef(r.Image)
	return err
}

// coreVersion is a version of ansible-core whose rules are known.
type coreVersion string

func (v *coreVersion) UnmarshalText(text []byte) error {
	covers := func(minor string) bool { return strings.HasPrefix(string(text)+".", minor+".") }
	if !slices.ContainsFunc([]string{"2.17", "2.18", "2.19", "2.20"}, covers) {
		return fmt.Errorf("%q is not supported: only the rules of ansible-core 2.17 to 2.20 are known, and another version may resolve other tags", text)
	}
	*v = coreVersion(text)
	return nil
}
