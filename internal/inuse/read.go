// Package inuse reads the arguments of --in-use, and tells the user which of
// them keep nothing.
package inuse

import (
	"io"
	"os"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

const maxFileBytes = input.GiB

// Reader reads the same arguments again at every catch-up.
type Reader struct {
	stdin io.Reader
	// piped holds what came from a pipe, which can be read only once.
	piped map[string]*input.File
}

// NewReader returns a Reader that takes the path "-" from stdin.
func NewReader(stdin io.Reader) *Reader {
	return &Reader{stdin: stdin, piped: map[string]*input.File{}}
}

// Users is what the arguments name.
type Users struct {
	References []model.Reference
	arguments  []argument
	// documents and texts are the files for package kube, until it has searched them.
	documents, texts map[string][]byte
	// lists holds the files in which a person or a report listed references.
	lists map[string]bool
}

// argument is one path, with the files that it stands for.
type argument struct {
	name                 string
	files, empty, packed []string
}

// Read reads all the paths together, since a tag in one may belong to a repository in another.
func (r *Reader) Read(paths []string) (*Users, error) {
	u := &Users{documents: map[string][]byte{}, texts: map[string][]byte{}, lists: map[string]bool{}}
	for _, path := range paths {
		if err := r.add(u, path); err != nil {
			return nil, fault.UnreadableInUse.Errorf("%w", err)
		}
	}
	found, err := kube.SearchFiles(u.documents, u.texts)
	if err != nil {
		return nil, fault.UnreadableInUse.Errorf("%w", err)
	}
	u.References, u.documents, u.texts = append(u.References, found...), nil, nil
	return u, nil
}

func (r *Reader) add(u *Users, path string) error {
	if info, err := os.Stat(path); path != input.Stdin && err == nil && info.IsDir() {
		return u.addFolder(path)
	}
	file, err := r.readFile(path)
	if err != nil {
		return err
	}
	u.arguments = append(u.arguments, argument{name: file.Name, files: []string{file.Name}})
	refs, isManifests, err := files.ReadInUse(file)
	switch {
	case isManifests:
		u.documents[file.Name] = file.Text
	case err == nil:
		u.addList(file.Name, refs)
	}
	return err
}

func (r *Reader) readFile(path string) (file *input.File, err error) {
	switch {
	case r.piped[path] != nil:
		return r.piped[path], nil
	case path == input.Stdin:
		file, err = input.ReadFrom("standard input", r.stdin, maxFileBytes)
	default:
		file, err = input.Read(path, maxFileBytes)
	}
	if input.NotAFile(path) {
		r.piped[path] = file
	}
	return file, err
}

// addList makes a bare stream:tag hold that tag in every namespace, whatever the stream's lookupPolicy.
func (u *Users) addList(name string, refs []model.Reference) {
	u.lists[name] = true
	for _, ref := range refs {
		u.References = append(u.References, ref)
		spec, err := model.ParseImageRef(ref.Text)
		if err != nil || strings.Contains(ref.Text, "/") || !spec.Digest.IsZero() {
			continue
		}
		if ref.Form == model.WholeStream {
			ref.Strength = model.Mentioned
		} else {
			ref.Form = model.StreamTag
		}
		u.References = append(u.References, ref)
	}
}

// Sources returns, for each file that was read, the arguments on which its users
// depend. Its own comes first. A list stands alone, but manifests and values are
// searched together, so they depend on each other.
func (u *Users) Sources() map[string][]string {
	var searched []string
	for _, arg := range u.arguments {
		if slices.ContainsFunc(arg.files, func(file string) bool { return !u.lists[file] }) {
			searched = append(searched, arg.name)
		}
	}
	sources := map[string][]string{}
	for _, arg := range u.arguments {
		for _, file := range arg.files {
			sources[file] = []string{arg.name}
			if !u.lists[file] {
				sources[file] = append(sources[file], searched...)
			}
		}
	}
	return sources
}
