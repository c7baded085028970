package extract

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// Role is what a Part gives to a reference.
type Role uint8

const (
	// Repository needs a tag from somewhere.
	Repository Role = iota
	// UntaggedImage takes a tag if there is one, and else means latest.
	UntaggedImage
	// ImageTag is a tag or a digest whose keys say that it is an image's.
	ImageTag
	// Tag is any other, which may be that of git.
	Tag
	// AppVersion is a chart's default for its tags.
	AppVersion
	// Rename is a kustomization's newName with no newTag.
	Rename
	// Namespace is where a kustomization puts its objects.
	Namespace
)

// Part is a piece of a reference, whose rest may be in another file.
type Part struct {
	Role        Role
	User        *model.User
	Field, Text string
	// Owner is whose image it is: backend, for backend.image.tag and for
	// BACKEND_IMAGE. For a Rename it is the old name.
	Owner string
}

var (
	// aroundValues matches the way to the values that an Application or a HelmRelease carries.
	aroundValues = regexp.MustCompile(`^.*\b[vV]alues(?:Object|Inline)?[./]`)
	partKey      = regexp.MustCompile(`^(.*?)(?:(?:image)?(tag|digest|sha|sha256|repository|repo)|image(name|version|))$`)
	partEnding   = regexp.MustCompile(`(?i)(?:tag|digest|sha|sha256|repository|repo|image|name|version)$`)
)

// collectParts notes the parts among the members of an object or a list.
func (c cursor) collectParts(parent wire.Value) {
	if string(parent.Key()) == "images" && parent.Get("name").Exists() && !parent.Get("repository").Exists() {
		c.collectRename(parent)
		return
	}
	if path, value := parent.Get("path"), parent.Get("value"); parent.Get("op").Exists() {
		c.collectPart(path.String(), value, parent) // a JSON patch
		return
	}
	if version := parent.Get("appVersion"); isPart(version) && parent.Key() == nil {
		c.addPart(AppVersion, version, version.String(), "")
	}
	if namespace := parent.Get("namespace"); isPart(namespace) && isKustomization(parent) {
		c.addPart(Namespace, namespace, namespace.String(), "")
	}
	for child := range parent.Children() {
		key, value := setting(parent, child)
		if !isPart(value) || !partEnding.Match(key) {
			continue
		}
		if !parent.IsArray() {
			key = child.AppendPath(nil)
		}
		c.collectPart(string(key), value, parent)
	}
}

func isKustomization(object wire.Value) bool {
	return object.Get("resources").IsArray() || object.Get("bases").IsArray() || string(object.Key()) == "kustomize"
}

func (c cursor) collectRename(image wire.Value) {
	name := image.Get("newName")
	if isPart(name) && !isPart(image.Get("newTag")) && !isPart(image.Get("digest")) {
		if repository, ok := repositoryEnding(name.String()); ok {
			c.addPart(Rename, name, repository, image.Get("name").String())
		}
	}
}

func (c cursor) collectPart(path string, value, parent wire.Value) {
	// A container's image is whole as it stands.
	if !isPart(value) || strings.HasSuffix(path, "].image") {
		return
	}
	plain := plainKey(nil, []byte(strings.ReplaceAll(aroundValues.ReplaceAllString(path, ""), "/", ".")))
	key := partKey.FindStringSubmatch(string(plain))
	if key == nil {
		return
	}
	owner, ending := key[1], key[2]+key[3]
	isImage := bytes.Contains(plain, []byte("image"))
	switch ending {
	case "tag", "digest", "sha", "sha256", "version":
		role := Tag
		if isImage {
			role = ImageTag
		}
		c.addPart(role, value, value.String(), owner)
		return
	}
	repository, ok := repositoryEnding(value.String())
	if !ok || bytes.Contains(value.Bytes(), []byte("://")) {
		return
	}
	role := UntaggedImage
	if ending != "" && isImage {
		role = Repository
	}
	if registry := parent.Get("registry"); isPart(registry) && !strings.Contains(repository, "/") {
		if whole, ok := repositoryEnding(strings.TrimSuffix(registry.String(), "/") + "/" + repository); ok {
			c.addPart(role, value, whole, owner)
		}
	}
	c.addPart(role, value, repository, owner)
}

func (c cursor) addPart(role Role, v wire.Value, text, owner string) {
	c.Parts = append(c.Parts, Part{Role: role, User: c.user, Field: string(v.AppendPath([]byte(c.prefix))), Text: text, Owner: owner})
}
