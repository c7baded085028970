package ansible

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
)

type role struct {
	name     string
	defaults layer
	// vars is read only to warn of it.
	vars layer
}

// roleFiles holds the files of variables of every role, by their paths from the roles' folder.
type roleFiles map[string]*input.File

// mainNames are the names that Ansible tries for a role's variables, in order. The last may be a folder.
func mainNames() []string { return []string{"main.yml", "main.yaml", "main.json", "main"} }

// isRoleFile reports whether a path from the roles' folder can hold a role's variables.
func isRoleFile(name string) bool {
	parts := strings.Split(name, "/")
	return len(parts) >= 3 && (parts[1] == "defaults" || parts[1] == "vars") &&
		slices.Contains(mainNames(), parts[2]) && isVarsName(parts[len(parts)-1])
}

func (l *loader) roles(source *Source) ([]role, error) {
	t, err := l.open(source)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	root, err := t.Open(source.Path)
	if err != nil {
		return nil, err
	}
	files := roleFiles{}
	for _, name := range root.Names {
		if err := files.read(t, source.Path, name); err != nil {
			return nil, err
		}
	}
	if source.patches != nil {
		if err := l.patch(patched{files, t.Absolute(source.Path), root.Name}, source.patches); err != nil {
			return nil, err
		}
	}
	return l.loadRoles(files)
}

func (files roleFiles) read(t tree.Tree, root, name string) error {
	folder, err := t.Open(path.Join(root, name))
	if errors.Is(err, fs.ErrNotExist) { // a dangling link, or a submodule
		return nil
	}
	for _, kind := range folder.Names {
		if kind != "defaults" && kind != "vars" {
			continue
		}
		found, err := varsSelection().Walk(t, path.Join(root, name, kind))
		if err != nil {
			return err
		}
		for _, f := range found {
			if relative := name + strings.TrimPrefix(f.Name, folder.Name); isRoleFile(relative) {
				files[relative] = f
			}
		}
	}
	return err
}

func (l *loader) loadRoles(files roleFiles) (roles []role, err error) {
	byRole := map[string][]string{}
	for _, name := range slices.SortedFunc(maps.Keys(files), comparePaths) {
		first, _, _ := strings.Cut(name, "/")
		byRole[first] = append(byRole[first], name)
	}
	for _, name := range slices.Sorted(maps.Keys(byRole)) {
		ro := role{name: name}
		if ro.defaults, err = l.layerFrom(files.main(byRole[name], name+"/defaults/")); err != nil {
			return nil, err
		}
		ro.vars = layer{}
		for _, f := range files.main(byRole[name], name+"/vars/") {
			_ = ro.vars.load(f, &origin{name: f.Name}) // no layer, so its faults are not ours
		}
		roles = append(roles, ro)
	}
	return roles, nil
}

func comparePaths(a, b string) int {
	return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
}

// main picks, among names, the files that Ansible reads in one of a role's folders.
func (files roleFiles) main(names []string, folder string) (found []*input.File) {
	for _, main := range mainNames() {
		for _, name := range names {
			if strings.HasPrefix(name+"/", folder+main+"/") {
				found = append(found, files[name])
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}
