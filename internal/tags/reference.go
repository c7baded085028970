package tags

import (
	"strings"

	"github.com/prune-review/prune-review/model"
)

const (
	dockerHub  = "docker.io"
	defaultTag = "latest"
)

// parse gives a request's reference, and its answer if nobody need be asked.
// The reference keeps the image's name even when the tag is unusable.
func parse(request model.Request) (model.ImageRef, *model.Answer) {
	ref, err := model.ParseImageRef(request.Text)
	if err != nil {
		ref, _ = model.ParseImageRef(withoutVersion(request.Text))
	}
	var answer model.Answer
	switch {
	case request.Answer != nil:
		answer = *request.Answer
	// Kubernetes defines a bare name as "latest". In a role it is a variable that came out empty.
	case strings.HasSuffix(request.Text, ":"), err == nil && isBare(ref) && request.Origin.Object == nil:
		answer = model.NewAnswer(model.TagUnresolvable, "no-tag", "the reference has no tag")
	case err != nil:
		answer = model.NewAnswer(model.TagUnresolvable, "invalid", err.Error())
	case ref.Path == "":
		answer = model.NewAnswer(model.TagUnresolvable, "invalid", "the reference is a digest with no image name")
	default:
		return complete(ref), nil
	}
	return complete(ref), &answer
}

func withoutVersion(text string) string {
	text, _, _ = strings.Cut(text, "@")
	if colon := strings.LastIndexByte(text, ':'); colon > strings.LastIndexByte(text, '/') {
		return text[:colon]
	}
	return text
}

func isBare(ref model.ImageRef) bool { return ref.Tag == "" && ref.Digest.IsZero() }

// complete fills in what container runtimes assume.
func complete(ref model.ImageRef) model.ImageRef {
	ref.Host = strings.ToLower(ref.Host)
	if ref.Host == "" || ref.Host == "index."+dockerHub {
		ref.Host = dockerHub
	}
	if ref.Host == dockerHub && !strings.Contains(ref.Path, "/") {
		ref.Path = "library/" + ref.Path
	}
	if isBare(ref) {
		ref.Tag = defaultTag
	}
	return ref
}

// question drops a tag that a runtime would ignore for the digest.
func question(ref model.ImageRef) model.ImageRef {
	if !ref.Digest.IsZero() {
		ref.Tag = ""
	}
	return ref
}

func lastSegment(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }
