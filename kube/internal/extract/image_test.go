package extract

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/openshift/api/image/docker10"
	imagev1 "github.com/openshift/api/image/v1"
	"sigs.k8s.io/randfill"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

const (
	ociManifest = "application/vnd.oci.image.manifest.v1+json"
	schema2     = "application/vnd.docker.distribution.manifest.v2+json"
)

func digestOf(n int) model.Digest { return model.DigestOf(fmt.Append(nil, n)) }

func randomImage(t testing.TB, seed int64) *imagev1.Image {
	return filledWith[imagev1.Image](newFiller(seed, func(image *imagev1.Image, c randfill.Continue) {
		c.FillNoCustom(image)
		image.Name = digestOf(c.Int()).String()
		image.DockerImageReference = []string{"r.io:5000/a/b@", "r.io/a/b/c@"}[c.Intn(2)] + image.Name
		image.Annotations = map[string]string{"other": "true", "openshift.io/image.managed": fmt.Sprint(c.Bool())}
		image.DockerImageManifestMediaType = []string{ociManifest, schema2, "application/vnd.docker.distribution.manifest.v1+json", ""}[c.Intn(4)]
		image.DockerImageLayers = nil
		for range c.Intn(6) {
			n := c.Intn(5) // so that layers repeat
			image.DockerImageLayers = append(image.DockerImageLayers, imagev1.ImageLayer{Name: digestOf(n).String(), LayerSize: int64(n) << 32})
		}
		for i := range image.DockerImageManifests {
			child := &image.DockerImageManifests[i]
			child.Digest, child.ManifestSize, child.OS, child.Architecture = digestOf(c.Int()).String(), c.Int63(), "linux", "arm"
			child.Variant = []string{"", "v7"}[c.Intn(2)]
		}
		var metadata docker10.DockerImage
		c.Fill(&metadata)
		metadata.ID, metadata.Size = digestOf(c.Int()).String(), 10<<32+c.Int63n(5000)
		image.DockerImageMetadata.Raw = asJSON(t, metadata)
	}))
}

// plainImage is an Image with its blobs in place of their IDs.
type plainImage struct {
	model.Image
	Stored []model.Blob
}

func mustParse(t *testing.T, text string) model.Digest {
	t.Helper()
	digest, err := model.ParseDigest(text)
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

func typedImage(t *testing.T, image *imagev1.Image) plainImage {
	var metadata docker10.DockerImage
	if err := json.Unmarshal(image.DockerImageMetadata.Raw, &metadata); err != nil {
		t.Fatal(err)
	}
	want := plainImage{Image: model.Image{
		Digest: mustParse(t, image.Name), UID: string(image.UID), Created: image.CreationTimestamp.Time,
		Managed: image.Annotations["openshift.io/image.managed"] == "true", Size: metadata.Size,
	}}
	if strings.Count(image.DockerImageReference, "/") == 2 {
		want.Origin = model.StreamName{Namespace: "a", Name: "b"}
	}
	configSize := metadata.Size
	for _, layer := range image.DockerImageLayers {
		if blob := (model.Blob{Digest: mustParse(t, layer.Name), Size: layer.LayerSize}); !slices.Contains(want.Stored, blob) {
			want.Stored, configSize = append(want.Stored, blob), configSize-blob.Size
		}
	}
	if mediaType := image.DockerImageManifestMediaType; mediaType == ociManifest || mediaType == schema2 || mediaType == "" {
		want.Config = mustParse(t, metadata.ID)
		want.Stored = append(want.Stored, model.Blob{Digest: want.Config, Size: configSize})
	}
	for _, child := range image.DockerImageManifests {
		platform := strings.TrimSuffix("linux/arm/"+child.Variant, "/")
		want.Children = append(want.Children, model.Child{Digest: mustParse(t, child.Digest), Platform: platform, ManifestSize: child.ManifestSize})
	}
	return want
}

func TestImagesDecodeAsTheGeneratedTypeDoes(t *testing.T) {
	var reader Images
	for seed := range int64(200) {
		typed := randomImage(t, seed)
		for encoding, object := range bothWays(t, typed, ImageSchema) {
			image, err := reader.Read(object)
			if err != nil {
				t.Fatal(err)
			}
			got := plainImage{Image: image}
			for _, id := range image.Blobs {
				got.Stored = append(got.Stored, reader.Blobs.At(id))
			}
			got.Blobs = nil
			if diff := cmp.Diff(typedImage(t, typed), got); diff != "" {
				t.Fatalf("seed %d, %s: %s", seed, encoding, diff)
			}
		}
	}
}

func readImage(data []byte, decode func([]byte, wire.Schema) (wire.Value, error)) (model.Image, error) {
	object, err := decode(data, ImageSchema)
	if err != nil {
		return model.Image{}, err
	}
	return new(Images).Read(object)
}

func TestAnImageThatCannotBeDecodedIsAnError(t *testing.T) {
	const named = "metadata: {name: 'sha256:HEX'}\n"
	for name, document := range map[string]string{
		"name":             "metadata: {}",
		"time":             "metadata: {name: 'sha256:HEX', creationTimestamp: yesterday}",
		"metadata as text": named + "dockerImageMetadata: broken",
		"size as text":     named + "dockerImageMetadata: {Size: big}",
		"layers as a map":  named + "dockerImageLayers: {name: 'sha256:HEX'}",
	} {
		if _, err := readImage(toJSON(t, document), new(wire.Tree).JSON); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	image := randomImage(t, 1)
	image.DockerImageMetadata.Raw = []byte(`{"Id":"x","Config":{`)
	if _, err := readImage(asProtobuf(t, image), new(wire.Tree).Protobuf); err == nil {
		t.Error("metadata that is cut short inside protobuf: no error")
	}
}

func TestAnImageCostsNoAllocationOfItsOwn(t *testing.T) {
	image := randomImage(t, 1)
	image.UID, image.DockerImageManifests = "b6c1d1cd-ac8c-468a-831f-bb5c4fcd9b82", nil
	var tree wire.Tree
	var reader Images
	for data, decode := range map[*[]byte]func([]byte, wire.Schema) (wire.Value, error){
		new(asProtobuf(t, image)): tree.Protobuf, new(asJSON(t, image)): tree.JSON,
	} {
		allocations := testing.AllocsPerRun(200, func() {
			object, _ := decode(*data, ImageSchema)
			if _, err := reader.Read(object); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("%.0f allocations for %.10q", allocations, *data)
		}
	}
}

// FuzzProtobuf checks that where both accept an Image, the generated decoder sees the same layers.
func FuzzProtobuf(f *testing.F) {
	for seed := range int64(4) {
		image := randomImage(f, seed)
		image.ManagedFields, image.Signatures, image.DockerImageMetadata.Raw = nil, nil, []byte(`{"Size":1}`)
		bare, _ := image.Marshal()
		f.Add(bare)
	}
	f.Fuzz(func(t *testing.T, bare []byte) {
		data := asProtobuf(t, rawMessage(bare))
		for _, schema := range []wire.Schema{StreamSchema, podSchema, revisionSchema} {
			if object, err := new(wire.Tree).Protobuf(data, schema); err == nil {
				_, _ = new(Streams).Read(object)
				_ = new(Users).Read(Lookup("", "Pod"), object, Origin{})
			}
		}
		var typed imagev1.Image
		got, err := readImage(data, new(wire.Tree).Protobuf)
		if err != nil || typed.Unmarshal(bare) != nil || !isDigest(typed.Name) {
			return
		}
		typed.DockerImageLayers = slices.DeleteFunc(typed.DockerImageLayers, func(l imagev1.ImageLayer) bool { return !isDigest(l.Name) })
		typed.DockerImageManifests = slices.DeleteFunc(typed.DockerImageManifests, func(m imagev1.ImageManifest) bool { return !isDigest(m.Digest) })
		layers := map[string]bool{}
		for _, layer := range typed.DockerImageLayers {
			layers[layer.Name] = true
		}
		if !got.Config.IsZero() {
			layers[got.Config.String()] = true
		}
		if got.Digest.String() != typed.Name || len(got.Blobs) != len(layers) || len(got.Children) != len(typed.DockerImageManifests) {
			t.Errorf("got %+v from %+v", got, typed)
		}
	})
}

func isDigest(text string) bool {
	_, err := model.ParseDigest(text)
	return err == nil
}

type rawMessage []byte

func (m rawMessage) Marshal() ([]byte, error) { return append([]byte{}, m...), nil }
