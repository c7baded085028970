package model

import (
	"regexp"
	"slices"
	"strings"
)

// Provenance is what an image's labels say of how it was made. Whoever built the
// image wrote them, so they are only shown, and decide nothing.
type Provenance struct {
	Commit  string `json:"commit,omitzero"`
	Message string `json:"message,omitzero"` // the commit's subject
	Source  string `json:"source,omitzero"`  // the source repository
	Build   string `json:"build,omitzero"`
	Base    string `json:"base,omitzero"` // the image that it was built from
}

// provenanceLabels gives the labels of each field. An image inherits the labels of its
// base, so the first are those that a build most surely wrote itself.
var provenanceLabels = struct{ commit, message, source, build, base []string }{
	commit:  []string{"io.openshift.build.commit.id", "org.opencontainers.image.revision", "org.label-schema.vcs-ref", "vcs-ref"},
	message: []string{"io.openshift.build.commit.message"},
	source:  []string{"io.openshift.build.source-location", "org.opencontainers.image.source", "org.label-schema.vcs-url", "vcs-url"},
	build:   []string{"io.openshift.build.name"},
	base:    []string{"io.openshift.build.image", "org.opencontainers.image.base.name"},
}

// ProvenanceLabels lists the labels that ProvenanceOf asks for.
func ProvenanceLabels() []string {
	l := provenanceLabels
	return slices.Concat(l.commit, l.message, l.source, l.build, l.base)
}

// loginInURL matches the user and password of a URL, which may be a token.
var loginInURL = regexp.MustCompile(`://[^/]*@`)

// ProvenanceOf reads an image's labels, each of which label gives or leaves empty.
func ProvenanceOf(label func(name string) string) Provenance {
	const longest = 200
	first := func(names []string) string {
		for _, name := range names {
			line, _, _ := strings.Cut(strings.TrimSpace(label(name)), "\n")
			if strings.Contains(line, "://") && strings.Contains(line, "@") {
				line = loginInURL.ReplaceAllString(line, "://")
			}
			if line != "" {
				return strings.ToValidUTF8(line[:min(len(line), longest)], "")
			}
		}
		return ""
	}
	l := provenanceLabels
	return Provenance{Commit: first(l.commit), Message: first(l.message), Source: first(l.source), Build: first(l.build), Base: first(l.base)}
}
