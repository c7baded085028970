package files

import (
	"cmp"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

// The kinds of our files.
const (
	kindPlan        = "Plan"
	kindReport      = "Report"
	kindSnapshot    = "Snapshot"
	kindAllowList   = "TagAllowList"
	kindTrash       = "Trash"
	kindHistory     = "History"
	kindRunSummary  = "RunSummary"
	kindSuggestions = "Suggestions"
)

// ourGroup starts the apiVersion of our files, in any version.
const ourGroup = "prune-review/"

// Header starts each of our files.
type Header struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

// NewHeader returns the header that this version writes.
func NewHeader(kind string) Header { return Header{APIVersion: model.APIVersion, Kind: kind} }

// Decode fills target from a file of one document of that kind, as input.Document.Decode does.
func Decode(file *input.File, kind string, target any, mayBeEmpty ...string) (input.Document, error) {
	doc, err := file.Document(input.Options{})
	if err != nil {
		return doc, err
	}
	return doc, cmp.Or(checkHeader(doc, kind), doc.Decode(target, mayBeEmpty...))
}

// checkHeader refuses a file of another kind or version. Call it before any
// other check, whose error would hide that it is the wrong file.
func checkHeader(doc input.Document, want string) error {
	root := doc.Node()
	version, kind := input.Text(root, "apiVersion"), input.Text(root, "kind")
	switch {
	case kind != "" && kind != want:
		return input.Errorf(doc.File, input.Get(root, "kind").Line, "its kind is %.60q, where a %s is expected", kind, want)
	case kind == "" || version == "":
		return doc.Errorf(`not a %s: it needs the keys "apiVersion: %s" and "kind: %s"`, strings.ToLower(want), model.APIVersion, want)
	case version != model.APIVersion:
		return input.Errorf(doc.File, input.Get(root, "apiVersion").Line,
			"apiVersion %.60q is unknown: this version of prune-review reads %s; correct it, or upgrade", version, model.APIVersion)
	}
	return nil
}

// checkEnd finds YAML that was cut short, which is still valid YAML. Plans and
// reports end with their warnings, even after a tool has sorted their keys.
func checkEnd(doc input.Document) error {
	root := doc.Node()
	warnings := input.Get(root, "warnings")
	if isBlock := root.Style == 0; isBlock && (warnings == nil || warnings.Tag == "!!null") {
		return input.Errorf(doc.File, 0, `it is cut short: its last key, "warnings", is missing or empty; if the file is whole, end it with "warnings: []"`)
	}
	return nil
}
