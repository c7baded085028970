package kube

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

func blobsOf(s *model.Snapshot, digest string) (blobs []string) {
	for _, image := range s.Images {
		for _, id := range image.Blobs {
			if image.Digest.String() == digest {
				blobs = append(blobs, s.Blobs.At(id).Digest.String())
			}
		}
	}
	return blobs
}

func TestOddImagesStopNothingAndHoldTheirBlobs(t *testing.T) {
	c, _ := shopCluster()
	layer, config, untyped := sandbox.Digest("layer"), sandbox.Digest("config"), sandbox.Digest("untyped")
	c.AddYAML(fmt.Sprintf(`
{apiVersion: image.openshift.io/v1, kind: Image, metadata: {name: legacy}, dockerImageLayers: [{name: "%s"}]}
---
{apiVersion: image.openshift.io/v1, kind: Image, metadata: {name: "%s"}, dockerImageMetadata: {Id: "%s"},
  dockerImageLayers: [{name: "tarsum:1"}, {name: "%[1]s"}], dockerImageManifests: [{digest: odd}]}`, layer, untyped, config))
	client, _ := serveCluster(t, c, sandbox.Options{})
	loaded := mustLoad(t, client, Scan{WorkloadsOnly: true})
	refreshed, err := client.Refresh(t.Context(), loaded, Scan{WorkloadsOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	dumped, err := ReadDump(dumpOf(t, client))
	if err != nil {
		t.Fatal(err)
	}
	for way, got := range map[string]*model.Snapshot{"load": loaded, "refresh": refreshed, "dump": dumped} {
		i := slices.IndexFunc(got.References, func(r model.Reference) bool { return r.User.Name == "legacy" && r.Strength == model.InUse })
		if i < 0 || !slices.Equal(blobsOf(got, got.References[i].Text), []string{layer}) || !warns(got, `"legacy"`) {
			t.Errorf("%s: the misnamed Image does not hold its layer: users %v, warnings %q", way, userNames(got), got.Warnings)
		}
		if blobs := blobsOf(got, untyped); !slices.Equal(blobs, []string{layer, config}) {
			t.Errorf("%s: the Image with no media type holds %v", way, blobs)
		}
	}
}

func TestAnEmptyListOfStreamsIsChecked(t *testing.T) {
	c := sandbox.New(time.Now())
	c.History("shop/api:latest", 1)
	client, s := serveCluster(t, c, sandbox.Options{})
	s.Intercept(func(w http.ResponseWriter, _ *http.Request, r sandbox.Request) bool {
		if r.Lists("imagestreams") {
			fmt.Fprint(w, `{"metadata":{"resourceVersion":"1"},"items":[]}`)
		}
		return r.Lists("imagestreams")
	})
	_, err := client.Load(t.Context(), Scan{WorkloadsOnly: true})
	wantErrorSaying(t, err, "though shop/api exists")

	c.Remove("ImageStream", "shop/api")
	if got := mustLoad(t, client, Scan{WorkloadsOnly: true}); !warns(got, "no image streams") {
		t.Errorf("when it is true, warnings = %q", got.Warnings)
	}
}
