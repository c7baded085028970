package generate

import (
	"fmt"
	"hash/crc32"
	"path"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

const commitLabel = "io.openshift.build.commit.id"

var (
	commitMessages = []string{
		"Retry on a timeout", "Update dependencies", "Log the request's ID", "Fix rounding of totals", "Cache the price list",
		"Close idle connections", "Add a readiness check", "Drop the old endpoint", "Raise the batch size",
	}
	baseImages = map[string]string{
		"java": "ubi9/openjdk-21:1.20", "node": "ubi9/nodejs-22:9.5", "python": "ubi9/python-312:9.5", "go": "ubi9/ubi-minimal:9.5", "cuda": "ml/cuda-runtime:12.6",
	}
)

// buildLabels returns the labels that an OpenShift build gives an image. They depend on its name and age alone.
func buildLabels(a app, name string, age time.Duration) map[string]string {
	const firstBuild = 400 * sandbox.Day
	return map[string]string{
		commitLabel:                          sandbox.Digest("commit of " + name)[len("sha256:"):][:40],
		"io.openshift.build.commit.message":  commitMessages[crc32.ChecksumIEEE([]byte(name))%uint32(len(commitMessages))],
		"io.openshift.build.source-location": "https://git.acme.example/" + a.repo + ".git",
		"io.openshift.build.name":            fmt.Sprint(path.Base(a.repo), "-", int((firstBuild-age)/(8*time.Hour))),
		"io.openshift.build.image":           "registry.example.com/" + baseImages[a.runtime],
	}
}
