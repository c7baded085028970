package files

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

var (
	// documentStart matches the first line of YAML or JSON, and no reference.
	documentStart = regexp.MustCompile(`^([{%]|\[(\s|$|["'{\]])|//|/\*|---|-(\s|$)|["']?[\w./-]+["']?\s*:(\s|$))`)
	// looseDigest parses as a name, though it was meant as a digest.
	looseDigest = regexp.MustCompile(`^(sha(256|384|512):.*|[0-9a-f]{12,})$`)
)

// ReadInUse reads a file of --in-use: a list of references, or a report of the
// tags command. For manifests and other YAML, which package kube reads, it
// returns only isManifests.
func ReadInUse(file *input.File) (refs []model.Reference, isManifests bool, err error) {
	u := inUse{user: &model.User{Source: file.Name}}
	if isDocuments(file) {
		err = u.readDocuments(file)
	} else {
		err = u.readLines(file)
	}
	switch {
	case err != nil:
		return nil, false, err
	case !u.isManifests && u.entries == 0:
		return nil, false, input.Errorf(file.Name, 0, "it is empty, and so protects nothing: check the command that wrote it")
	}
	return u.refs, u.isManifests, nil
}

// MayBeOurs reports whether a file has the apiVersion of our files anywhere in it.
func MayBeOurs(file *input.File) bool { return bytes.Contains(file.Text, []byte(ourGroup+"v")) }

func isDocuments(file *input.File) bool {
	for _, line := range file.Lines() {
		return documentStart.MatchString(line)
	}
	return false
}

// inUse collects the references of one file.
type inUse struct {
	user        *model.User
	refs        []model.Reference
	entries     int
	isManifests bool
}

func (u *inUse) add(line int, text string, form model.Form) {
	u.refs = append(u.refs, model.Reference{User: u.user, Field: fmt.Sprintf("line %d", line), Text: text, Form: form})
}

func (u *inUse) readLines(file *input.File) error {
	for number, line := range file.Lines() {
		if err := u.addListed(number, line); err != nil {
			return err
		}
	}
	return nil
}

// addListed takes a reference as tools print it: in quotes, or after a transport.
func (u *inUse) addListed(line int, written string) error {
	text := written
	if len(text) > 2 && strings.ContainsAny(text[:1], `"'`) && text[0] == text[len(text)-1] {
		text = text[1 : len(text)-1]
	}
	for _, transport := range []string{"docker://", "docker-pullable://", "oci://"} {
		text = strings.TrimPrefix(text, transport)
	}
	_, err := model.ParseImageRef(text)
	if err == nil && looseDigest.MatchString(text) {
		_, err = model.ParseDigest(text)
	}
	if err != nil {
		return input.Errorf(u.user.Source, line, "%.200q is not one image reference (%w); write one a line, and # before a comment", written, err)
	}
	u.entries++
	u.add(line, text, model.PullSpec)
	return nil
}

func (u *inUse) readDocuments(file *input.File) error {
	for doc, err := range file.Manifests() {
		if err != nil && u.entries == 0 && !MayBeOurs(file) {
			u.isManifests = true // it may be a template
			return nil
		}
		if err != nil {
			return err
		}
		root := doc.Node()
		switch {
		case root.Kind == yaml.ScalarNode:
			err = u.addListed(doc.Line, root.Value)
		case strings.HasPrefix(input.Text(root, "apiVersion"), ourGroup):
			err = u.readReport(doc)
		case u.entries > 0:
			err = doc.Errorf("this is neither a reference nor a report, as what comes before it is: give each kind a file of its own")
		default:
			u.isManifests = true
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (u *inUse) readReport(doc input.Document) error {
	if err := checkHeader(doc, kindReport); err != nil {
		return err
	}
	findings := input.Get(doc.Node(), "findings")
	if findings == nil || findings.Kind != yaml.SequenceNode || len(findings.Content) == 0 {
		return doc.Errorf("the report has no findings: only a report of `prune-review tags` names images in use")
	}
	for _, finding := range findings.Content {
		if err := u.addFinding(finding); err != nil {
			return &input.Error{File: doc.File, Line: finding.Line, Err: err}
		}
		u.entries++
	}
	return checkEnd(doc)
}

func (u *inUse) addFinding(finding *yaml.Node) error {
	subject, verdict := input.Text(finding, "subject"), model.FindingVerdict(input.Text(finding, "verdict"))
	switch verdict {
	case model.TagUnused:
		return nil
	case model.TagUnresolvable:
		// As of a missing one, nobody knows which tag was meant.
		for ref := range model.FindImageRefs(subject) {
			u.add(finding.Line, ref.String(), model.WholeStream)
		}
	case model.TagMissing:
		u.add(finding.Line, subject, model.WholeStream)
	case model.TagOK, model.TagAllowed, model.TagNotBuilt, model.TagUnverified:
	default:
		return fmt.Errorf("%.60q is no verdict of `prune-review tags`, and only its report names images in use", verdict)
	}
	if subject == "" {
		return missingKey("subject")
	}
	u.add(finding.Line, subject, model.PullSpec)
	return nil
}
