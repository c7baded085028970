package lookup

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/oci"
)

const (
	maxFileInImage  = 64 << 20
	maxUnpackedSize = 8 << 30
	downloadTimeout = 10 * time.Minute
)

// Labels reads an image's labels from its config, and downloads no layer. Of an
// index it reads the linux/amd64 child. An image that is not there is model.ErrNotFound.
func (l *Lookup) Labels(ctx context.Context, image string) (labels map[string]string, err error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	err = l.withManifest(ctx, image, func(manifest *remote.Descriptor) error {
		config, err := configOf(manifest)
		if err == nil {
			labels = config.Config.Labels
		}
		return err
	})
	return labels, err
}

// File reads one file of an image. It downloads layers from the top, until one has the file.
func (l *Lookup) File(ctx context.Context, image, name string) (content []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	err = l.withManifest(ctx, image, func(manifest *remote.Descriptor) error {
		layers, err := manifest.Image()
		if err != nil {
			return err
		}
		flattened := mutate.Extract(layers)
		defer func() { _ = flattened.Close() }()
		content, err = fileInTar(tar.NewReader(io.LimitReader(flattened, maxUnpackedSize)), name)
		return err
	})
	return content, err
}

func (l *Lookup) withManifest(ctx context.Context, image string, use func(*remote.Descriptor) error) error {
	ref, err := l.client.Parse(image)
	if err != nil {
		return err
	}
	manifest, err := l.puller.Get(ctx, ref)
	if oci.IsManifestUnknown(err) {
		return fmt.Errorf("the image was %w in its registry", model.ErrNotFound)
	}
	if err == nil && manifest.MediaType.IsIndex() {
		manifest, err = l.child(ctx, ref.Context(), manifest, v1.Platform{OS: "linux", Architecture: "amd64"})
	}
	if err == nil {
		err = use(manifest)
	}
	switch _, lacking := errors.AsType[lackError](err); {
	case err == nil || lacking:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return oci.Explain(ref, err)
}

func fileInTar(archive *tar.Reader, name string) ([]byte, error) {
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil, lackError("the image has no such file")
		case err != nil:
			return nil, err
		case path.Clean("/"+header.Name) != path.Clean("/"+name):
		case header.Typeflag != tar.TypeReg:
			return nil, lackError("in the image this is a link or a folder: name the file itself")
		case header.Size > maxFileInImage:
			return nil, lackError(fmt.Sprintf("the file is larger than the limit of %d MiB", maxFileInImage>>20))
		default:
			return io.ReadAll(archive)
		}
	}
}
