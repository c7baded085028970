package repostest

import (
	"fmt"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

func (r *Registry) store(content []byte) model.Digest {
	r.Content[model.DigestOf(content)] = content
	return model.DigestOf(content)
}

func (r *Registry) descriptor(mediaType string, digest model.Digest) string {
	return fmt.Sprintf(`{"mediaType":"application/vnd.oci.image.%s","digest":"%s","size":%d}`, mediaType, digest, len(r.Content[digest]))
}

// Image makes an image with a layer of its own and one that all share. It is in no repository yet.
func (r *Registry) Image(label string, built time.Time) model.Digest {
	return r.image(label, built, "")
}

// Referrer makes an image whose subject is another.
func (r *Registry) Referrer(label string, subject model.Digest) model.Digest {
	return r.image(label, time.Time{}, `,"subject":`+r.descriptor("manifest.v1+json", subject))
}

func (r *Registry) image(label string, built time.Time, more string) model.Digest {
	config := r.store(fmt.Appendf(nil, `{"created":%q,"author":%q}`, built.UTC().Format(time.RFC3339), label))
	layer := func(content string) string { return r.descriptor("layer.v1.tar", r.store([]byte(content))) }
	return r.store(fmt.Appendf(nil, `{"schemaVersion":2,"config":%s,"layers":[%s,%s]%s}`, r.descriptor("config.v1+json", config), layer("base"), layer("layer "+label), more))
}

// Index makes an index of some manifests.
func (r *Registry) Index(children ...model.Digest) model.Digest {
	var listed []string
	for _, child := range children {
		listed = append(listed, r.descriptor("manifest.v1+json", child))
	}
	return r.store([]byte(`{"schemaVersion":2,"manifests":[` + strings.Join(listed, ",") + `]}`))
}

// Parsed returns a manifest, or nothing if it does not parse.
func (r *Registry) Parsed(digest model.Digest) repos.Manifest {
	parsed, _ := repos.ParseManifest(r.Content[digest])
	return parsed
}

// Push puts a manifest in a repository, under a tag if the name is repository:tag. It does not push the manifests below it.
func (r *Registry) Push(name string, digest model.Digest) model.Digest {
	path, tag, _ := strings.Cut(name, ":")
	repository := r.Repos[model.RepositoryName(path)]
	if repository == nil {
		repository = &Repository{Tags: map[string]model.Digest{}, Manifests: map[model.Digest]bool{}}
		r.Repos[model.RepositoryName(path)] = repository
	}
	repository.Manifests[digest] = true
	if tag != "" {
		repository.Tags[tag] = digest
	}
	return digest
}

// Pulls reports whether a tag or a digest is served, with every manifest below it.
func (r *Registry) Pulls(name model.StreamName, reference string) bool {
	digest, err := r.Repos[name].resolve(reference)
	for _, child := range r.Parsed(digest).Children {
		if !r.Pulls(name, child.Digest.String()) {
			return false
		}
	}
	return err == nil
}

// Collectable returns the bytes that no manifest of any repository holds.
func (r *Registry) Collectable() (size int64) {
	held := map[model.Digest]bool{}
	for _, repository := range r.Repos {
		for digest := range repository.Manifests {
			held[digest] = true
			for _, blob := range r.Parsed(digest).Blobs {
				held[blob.Digest] = true
			}
		}
	}
	for digest, content := range r.Content {
		if !held[digest] {
			size += int64(len(content))
		}
	}
	return size
}

// SignatureTag is the tag under which cosign keeps the signature of a manifest.
func SignatureTag(subject model.Digest) string {
	return strings.Replace(subject.String(), ":", "-", 1) + ".sig"
}
