package inuse

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// The most that is named of one sort, so that a large repository floods nobody.
const (
	maxWarnings = 20
	maxFiles    = 5
)

// Warnings names what keeps nothing of the snapshot, and what keeps a whole stream for want of a tag.
func (u *Users) Warnings(snapshot *model.Snapshot) []string {
	if len(u.arguments) == 0 {
		return nil
	}
	r := newReach(snapshot, u.References)
	var warnings []string
	for _, arg := range u.arguments {
		warnings = append(warnings, arg.warnings(r)...)
	}
	return slices.Concat(warnings, u.idleReferences(r), u.wholeStreams(r))
}

// reach is what the references hold.
type reach struct {
	holding []bool // by reference
	files   map[string]bool
	fields  map[field]bool
	streams map[model.StreamName]bool // those that exist
}

// field is one place in a file, which may have several references.
type field struct {
	user *model.User
	name string
}

func newReach(snapshot *model.Snapshot, refs []model.Reference) reach {
	r := reach{holding: prune.Holding(snapshot, refs), files: map[string]bool{}, fields: map[field]bool{}, streams: map[model.StreamName]bool{}}
	for i, ref := range refs {
		if r.holding[i] {
			r.files[ref.User.Source], r.fields[field{ref.User, ref.Field}] = true, true
		}
	}
	for _, stream := range snapshot.Streams {
		r.streams[stream.Name] = true
	}
	return r
}

func (arg argument) warnings(r reach) (warnings []string) {
	if !slices.ContainsFunc(arg.files, func(file string) bool { return r.files[file] }) {
		warnings = append(warnings, fmt.Sprintf("--in-use: %s keeps nothing: it names no image that this registry has", arg.name))
	}
	if len(arg.empty) > 0 {
		warnings = append(warnings, fmt.Sprintf("--in-use: %s has empty files, which keep nothing: %s", arg.name, someFiles(arg.name, arg.empty)))
	}
	if len(arg.packed) > 0 {
		warnings = append(warnings, fmt.Sprintf("--in-use: %s has archives, which are not read until you unpack them: %s", arg.name, someFiles(arg.name, arg.packed)))
	}
	return warnings
}

// idleReferences names the lines of lists that hold nothing, and the fields of
// manifests that ask an existing stream for what it lacks. A manifest's other
// images are taken to be another registry's.
func (u *Users) idleReferences(r reach) []string {
	var listed, elsewhere, inManifests []string
	named := map[field]bool{}
	for _, ref := range u.References {
		at := field{ref.User, ref.Field}
		if r.fields[at] || named[at] || ref.Strength == model.Record {
			continue
		}
		spec, _ := model.ParseImageRef(ref.Text) // one that does not parse names no stream
		stream, _ := spec.Stream()
		isList, isGuess := u.lists[ref.User.Source], ref.Form == model.Found && spec.Tag == "" && spec.Digest.IsZero()
		if !isList && (!r.streams[stream] || isGuess) {
			continue
		}
		named[at] = true
		start := fmt.Sprintf("--in-use: %s, %s: %s keeps nothing: ", ref.User.Source, ref.Field, ref.Text)
		switch {
		case !r.streams[stream]:
			elsewhere = append(elsewhere, start+"this registry has no such image")
		case isList:
			listed = append(listed, start+stream.String()+" has no such tag or digest")
		default:
			inManifests = append(inManifests, start+stream.String()+" has no such tag or digest")
		}
	}
	return slices.Concat(listed,
		first(inManifests, "references ask a stream for a tag or a digest that it lacks"),
		first(elsewhere, "lines name no image that this registry has"))
}

func (u *Users) wholeStreams(r reach) []string {
	files := map[string][]string{}
	for i, ref := range u.References {
		if source := ref.User.Source; ref.Form == model.WholeStream && r.holding[i] && !u.lists[source] && !slices.Contains(files[ref.Text], source) {
			files[ref.Text] = append(files[ref.Text], source)
		}
	}
	var warnings []string
	for _, repository := range slices.Sorted(maps.Keys(files)) {
		warnings = append(warnings, fmt.Sprintf("--in-use: every revision of %s is kept, because its tag is a parameter or is not given in %s; to keep less, give the rendered manifests",
			repository, someFiles("", files[repository])))
	}
	return first(warnings, "streams are kept whole; the explain command names the file for each")
}

// first cuts a list of warnings short, and counts the rest.
func first(warnings []string, rest string) []string {
	if len(warnings) <= maxWarnings+1 {
		return warnings
	}
	return append(warnings[:maxWarnings], fmt.Sprintf("--in-use: %d more %s", len(warnings)-maxWarnings, rest))
}

// someFiles lists the first few paths, less the folder that they are in.
func someFiles(folder string, paths []string) string {
	return text.Some(seq.MapSlice(paths, func(path string) string {
		if relative, err := filepath.Rel(folder, path); folder != "" && err == nil {
			return relative
		}
		return path
	}), maxFiles)
}
