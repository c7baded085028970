package lookup

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/prune-review/prune-review/registry/internal/oci"
)

const (
	// maxIndexes limits the nested indexes that are read for one image.
	maxIndexes    = 16
	maxConfigSize = 8 << 20
)

// lackError says that an image is there, but lacks the platform or the file.
type lackError string

func (e lackError) Error() string { return string(e) }

func (l *Lookup) hasPlatform(ctx context.Context, ref name.Reference) error {
	top, err := l.puller.Get(ctx, ref)
	if err != nil {
		return err
	}
	if top.MediaType.IsIndex() {
		_, err := l.child(ctx, ref.Context(), top, *l.platform)
		return err
	}
	config, err := configOf(top)
	if err != nil {
		return err
	}
	if has := config.Platform(); has == nil || !runsOn(*has, *l.platform) {
		return lackError(fmt.Sprintf("the image is there, but for %s/%s and not for %s", config.OS, config.Architecture, l.platform))
	}
	return nil
}

// child fetches the manifest that an index lists for a platform.
func (l *Lookup) child(ctx context.Context, repository name.Repository, top *remote.Descriptor, platform v1.Platform) (*remote.Descriptor, error) {
	var others []string
	for queue, read := []*remote.Descriptor{top}, 1; len(queue) > 0; queue = queue[1:] {
		index, err := v1.ParseIndexManifest(bytes.NewReader(queue[0].Manifest))
		if err != nil {
			return nil, err
		}
		for _, entry := range slices.SortedStableFunc(slices.Values(index.Manifests), namedPlatformFirst) {
			// As for a runtime, an entry that names no platform suits any.
			if entry.Platform != nil && !runsOn(*entry.Platform, platform) {
				others = append(others, entry.Platform.String())
				continue
			}
			if read++; read > maxIndexes {
				return nil, fmt.Errorf("its index holds more than %d others", maxIndexes)
			}
			child, err := l.puller.Get(ctx, repository.Digest(entry.Digest.String()))
			if oci.IsManifestUnknown(err) {
				return nil, lackError(fmt.Sprintf("its index lists %s for %s, and the registry does not have that", entry.Digest, platform.String()))
			}
			if err != nil || !child.MediaType.IsIndex() {
				return child, err
			}
			queue = append(queue, child)
		}
	}
	return nil, lackError(fmt.Sprintf("its index has no image for %s, only for [%s]", platform.String(), strings.Join(others, " ")))
}

func namedPlatformFirst(a, b v1.Descriptor) int {
	switch {
	case (a.Platform == nil) == (b.Platform == nil):
		return 0
	case a.Platform == nil:
		return 1
	}
	return -1
}

// runsOn compares platforms as runtimes do, for which arm64 and arm64/v8 are one.
func runsOn(has, wanted v1.Platform) bool {
	if has.Variant == "" {
		has.Variant = map[string]string{"arm64": "v8", "amd64": "v1"}[has.Architecture]
	}
	return has.Satisfies(wanted)
}

func configOf(manifest *remote.Descriptor) (*v1.ConfigFile, error) {
	image, err := manifest.Image()
	if err != nil {
		return nil, err
	}
	parsed, err := image.Manifest()
	if err != nil {
		return nil, err
	}
	if size := parsed.Config.Size; size < 0 || size > maxConfigSize {
		return nil, fmt.Errorf("the image's config is larger than the limit of %d MiB", maxConfigSize>>20)
	}
	return image.ConfigFile()
}
