package imagecache

import (
	"time"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// digest is a model.Digest that gob can store.
type digest model.Digest

func (d digest) MarshalBinary() ([]byte, error) {
	return model.Digest(d).AppendText(make([]byte, 0, 80))
}

func (d *digest) UnmarshalBinary(text []byte) error { return (*model.Digest)(d).UnmarshalText(text) }

type blobRecord struct {
	Digest digest
	Size   int64
}

type childRecord struct {
	Digest       digest
	Platform     string
	ManifestSize int64
}

// imageRecord lacks Managed, which is an annotation and so is read each time.
type imageRecord struct {
	Digest, Config digest
	UID            string
	Created        time.Time
	Origin         model.StreamName
	Size           int64
	Blobs          []model.BlobID
	Children       []childRecord
	Provenance     *model.Provenance
}

func newImageRecord(i model.Image) imageRecord {
	return imageRecord{
		Digest: digest(i.Digest), Config: digest(i.Config), UID: i.UID, Created: i.Created, Origin: i.Origin,
		Size: i.Size, Blobs: i.Blobs, Provenance: i.Provenance,
		Children: seq.MapSlice(i.Children, func(c model.Child) childRecord {
			return childRecord{Digest: digest(c.Digest), Platform: c.Platform, ManifestSize: c.ManifestSize}
		}),
	}
}

func (r imageRecord) image(shared sharedStrings) model.Image {
	if p := r.Provenance; p != nil {
		p.Source, p.Base = shared.of(p.Source), shared.of(p.Base)
	}
	image := model.Image{
		Digest: model.Digest(r.Digest), Config: model.Digest(r.Config), UID: r.UID, Created: r.Created,
		Origin: model.StreamName{Namespace: shared.of(r.Origin.Namespace), Name: shared.of(r.Origin.Name)},
		Size:   r.Size, Blobs: r.Blobs, Provenance: r.Provenance,
	}
	for _, c := range r.Children {
		image.Children = append(image.Children, model.Child{Digest: model.Digest(c.Digest), Platform: c.Platform, ManifestSize: c.ManifestSize})
	}
	return image
}

// sharedStrings holds once the texts that many Images repeat.
type sharedStrings map[string]string

func (s sharedStrings) of(text string) string {
	if shared, ok := s[text]; ok {
		return shared
	}
	s[text] = text
	return text
}
