package inuse

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/input"
)

// textEndings are those of the files that are searched as text. Prose is not among them.
var textEndings = strings.Fields(`.txt .list .env .properties .tpl .tmpl .gotmpl .j2 .jsonnet .libsonnet .cue .toml .tf .tfvars .sh
	dockerfile containerfile jenkinsfile`)

func isText(path string) bool {
	return slices.ContainsFunc(textEndings, func(ending string) bool { return strings.HasSuffix(strings.ToLower(path), ending) })
}

func isPackedChart(path string) bool { return filepath.Ext(path) == ".tgz" }

var folderFilter = input.Filter{
	Skip: func(name string) bool {
		// The prefixes mark a mounted ConfigMap's second copy, macOS's metadata and Emacs's locks.
		return slices.Contains([]string{".git", ".hg", ".svn"}, name) ||
			slices.ContainsFunc([]string{"..", "._", ".#"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	},
	Want: func(path string) bool {
		return input.IsDocuments(path) || filepath.Base(path) == "Kustomization" || isText(path) || isPackedChart(path)
	},
}

func (u *Users) addFolder(folder string) error {
	paths, err := input.WalkWith(folder, folderFilter)
	if err != nil {
		return err
	}
	arg := argument{name: folder}
	for _, path := range paths {
		if isPackedChart(path) {
			arg.packed = append(arg.packed, path)
			continue
		}
		file, err := input.Read(path, maxFileBytes)
		if err != nil {
			return err
		}
		if isEmpty(file) {
			arg.empty = append(arg.empty, path)
			continue
		}
		arg.files = append(arg.files, path)
		u.addFolderFile(file)
	}
	switch {
	case len(arg.files) > 0:
		u.arguments = append(u.arguments, arg)
		return nil
	case len(arg.empty) > 0:
		return input.Errorf(folder, 0, "its files are empty (%s), and so protect nothing: check the command that wrote them", someFiles(folder, arg.empty))
	}
	return input.Errorf(folder, 0, "it holds no .yaml, .yml or .json file, and so protects nothing: check the path")
}

func (u *Users) addFolderFile(file *input.File) {
	if isText(file.Name) {
		u.texts[file.Name] = file.Text
		return
	}
	if files.MayBeOurs(file) {
		// Our other files, such as a policy, are searched like any YAML.
		if refs, isManifests, err := files.ReadInUse(file); err == nil && !isManifests {
			u.addList(file.Name, refs)
			return
		}
	}
	u.documents[file.Name] = file.Text
}

// isEmpty also takes comments, and a list with no items, for nothing.
func isEmpty(file *input.File) bool {
	const longest = 4096 // a longer file is not parsed twice
	for _, line := range file.Lines() {
		if line != "---" && len(file.Text) > longest {
			return false
		}
	}
	for range file.Manifests() {
		return false
	}
	return true
}
