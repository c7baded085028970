package ansible

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/patch"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
)

// patched is the roles' files, with the absolute path and the shown name of their folder.
type patched struct {
	files       roleFiles
	root, shown string
}

func isPatchName(name string) bool { return path.Ext(name) == ".patch" || path.Ext(name) == ".diff" }

// patch applies, in the order of the patches' names, the hunks that touch a role's variables.
func (l *loader) patch(roles patched, source *Source) error {
	patches, err := l.files(source, tree.Selection{File: isPatchName, Folder: func(name string) bool { return !strings.HasPrefix(name, ".") }})
	if err != nil {
		return err
	}
	if len(patches) == 0 {
		l.warn(source.Path + " holds no *.patch or *.diff file")
	}
	for _, p := range patches {
		changes, err := patch.Parse(string(p.Text))
		for i := 0; err == nil && i < len(changes); i++ {
			err = roles.apply(changes[i])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	return nil
}

func (p patched) apply(change patch.File) error {
	from, to := p.relative(change.Old), p.relative(change.New)
	if !change.Renamed && change.Old != "" && change.New != "" {
		if _, ok := p.files[from]; !ok || to == "" {
			from = cmp.Or(to, from)
		}
		to = from
	}
	if from == "" && to == "" {
		return nil
	}
	old, exists := p.files[from]
	if !exists {
		old = &input.File{}
	}
	if taken := p.files[to]; from != to && taken != nil && len(taken.Text) > 0 {
		return fmt.Errorf("it creates %s, which exists already", change.New)
	}
	text, err := change.Apply(string(old.Text))
	switch {
	case change.Old != "" && !exists && (err != nil || change.Renamed):
		return fmt.Errorf("it changes %s, which is not among the roles' variables at this ref", change.Old)
	case err != nil:
		return fmt.Errorf("%s: %w; check that the patches belong to this ref", cmp.Or(change.New, change.Old), err)
	}
	delete(p.files, from)
	if to != "" {
		p.files[to] = &input.File{Name: path.Join(p.shown, to), Text: []byte(text)}
	}
	return nil
}

// relative gives the path from the roles' folder of a file that a patch names, or "" if it holds no role's variables.
// A patch's paths start at the top of its repository, which is some folder at or above the roles.
func (p patched) relative(name string) string {
	name = path.Clean(name)
	for folder := p.root; ; {
		if rest, ok := strings.CutPrefix(path.Join(folder, name), strings.TrimSuffix(p.root, "/")+"/"); ok && isRoleFile(rest) {
			return rest
		}
		parent := path.Dir(folder)
		if parent == folder {
			return ""
		}
		folder = parent
	}
}
