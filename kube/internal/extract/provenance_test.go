package extract

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

func TestLabelsTellHowAnImageWasMade(t *testing.T) {
	for labels, want := range map[string]*model.Provenance{
		`null`:                  nil,
		`{"maintainer": "ops"}`: nil,
		`{"vcs-ref": {"a": 1}}`: nil,
		`{"vcs-ref": 1234567}`:  {Commit: "1234567"},
		`{"vcs-ref": "of the base", "org.opencontainers.image.revision": "5eedc0d", "org.opencontainers.image.base.name": "ubi9:9.4"}`: {
			Commit: "5eedc0d", Base: "ubi9:9.4",
		},
		`{"org.opencontainers.image.revision": "of the base", "io.openshift.build.commit.id": "e3194f8", "io.openshift.build.name": "api-212",
		  "io.openshift.build.commit.message": "Retry settlement\n\nIt timed out.", "io.openshift.build.image": "java@sha256:12"}`: {
			Commit: "e3194f8", Message: "Retry settlement", Build: "api-212", Base: "java@sha256:12",
		},
		`{"org.opencontainers.image.source": "https://ci:s3cret@git.example/shop/api"}`: {Source: "https://git.example/shop/api"},
	} {
		image := randomImage(t, 1)
		image.DockerImageMetadata.Raw = []byte(`{"Config": {"Labels": ` + labels + `}}`)
		for encoding, object := range bothWays(t, image, ImageSchema) {
			got, err := new(Images).Read(object)
			if diff := cmp.Diff(want, got.Provenance); diff != "" || err != nil {
				t.Errorf("%s, as %s: %v %s", labels, encoding, err, diff)
			}
		}
	}
}
