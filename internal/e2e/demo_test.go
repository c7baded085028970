//go:build e2e

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
)

func TestOCPrunesTheServedDemo(t *testing.T) {
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	background(t, command(t, "", "prune-review", "demo", "--serve", kubeconfig))
	eventually(t, "the demo", func() error {
		config, err := clientcmd.LoadFromFile(kubeconfig)
		if err != nil {
			return err
		}
		return clientcmd.ConfirmUsable(*config, "")
	})
	oc := func(args ...string) string { return finish(t, command(t, kubeconfig, "oc", args...)).want(t, 0).stdout }
	images := func() []string {
		return strings.Fields(oc("get", "images", "-o", "jsonpath={.items[*].metadata.name}"))
	}
	registry, _, _ := strings.Cut(oc("get", "imagestreams", "-A", "-o", "jsonpath={.items[0].status.publicDockerImageRepository}"), "/")

	before := images()
	byUs := deletedImages(run(t, kubeconfig, "images").want(t, 0).stdout)
	byOC := deletedImages(oc("adm", "prune", "images", "--confirm", "--ignore-invalid-refs", "--registry-url", registry))
	if len(byUs) == 0 || len(missing(byUs, byOC)) > 0 || len(byUs) >= len(byOC) {
		t.Errorf("we would delete %d images and oc deleted %d: want some of oc's, and not the needed ones", len(byUs), len(byOC))
	}
	if gone := missing(before, images()); len(gone) != len(byOC) || len(missing(gone, byOC)) > 0 {
		t.Errorf("oc named %d images, and %d are gone", len(byOC), len(gone))
	}
}

func deletedImages(output string) []string {
	var digests []string
	for _, match := range regexp.MustCompile(`(?m)^Deleting image (\S+)$`).FindAllStringSubmatch(output, -1) {
		digests = append(digests, match[1])
	}
	return digests
}
