package ansible

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
)

const sourcesKind = "TagSources"

// sourcesFile and the types below it are the file's shape. Each kind of source has a key of its own.
type sourcesFile struct {
	files.Header
	AnsibleCore coreVersion  `json:"ansibleCore"`
	Roles       *rolesEntry  `json:"roles"`
	Vars        []varsEntry  `json:"vars"`
	Pushed      *pushedEntry `json:"pushed"`
}

type rolesEntry struct {
	Source
	Patches *Source `json:"patches"`
}

type varsEntry struct {
	Source
	Context     string     `json:"context"`
	ContextFrom sourceList `json:"contextFrom"`
}

// sourceList is written as one source, or as a list of them.
type sourceList []Source

func (l *sourceList) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '{' {
		*l = make(sourceList, 1)
		return json.UnmarshalDecode(decoder, &(*l)[0])
	}
	return json.UnmarshalDecode(decoder, (*[]Source)(l))
}

type pushedEntry struct {
	Source
	Image string `json:"image"`
}

// ReadSources reads a TagSources file. Its paths are relative to its own folder.
func ReadSources(name string) (Sources, error) {
	f, err := input.Read(name, input.MiB)
	if err != nil {
		return Sources{}, err
	}
	return parseSources(f, tree.Disk{Folder: filepath.Dir(name)})
}

func parseSources(f *input.File, base tree.Disk) (Sources, error) {
	var file sourcesFile
	doc, err := files.Decode(f, sourcesKind, &file, "vars", "name", "git", "ref", "context")
	if err != nil {
		return Sources{}, err
	}
	if err := file.check(doc); err != nil {
		return Sources{}, err
	}
	return file.sources(base), nil
}

func (f sourcesFile) sources(base tree.Disk) Sources {
	named := func(s *Source, name string) *Source {
		if s != nil {
			s.label, s.Name, s.base = s.Name, cmp.Or(s.Name, name), base
		}
		return s
	}
	sources := Sources{Roles: named(&f.Roles.Source, "roles")}
	sources.Roles.patches = named(f.Roles.Patches, "patches")
	for i, entry := range f.Vars {
		source := named(&entry.Source, fmt.Sprintf("vars[%d]", i))
		if entry.Context != "" {
			source.context = []*Source{{Path: entry.Context, base: base}}
		}
		for j, context := range entry.ContextFrom {
			name := source.Name + ".context"
			if len(entry.ContextFrom) > 1 {
				name += fmt.Sprintf("[%d]", j)
			}
			source.context = append(source.context, named(&context, name))
		}
		sources.Vars = append(sources.Vars, source)
	}
	if f.Pushed != nil {
		sources.Pushed = named(&f.Pushed.Source, "pushed")
		sources.Pushed.image = f.Pushed.Image
	}
	return sources
}
