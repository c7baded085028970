package kube

import "github.com/prune-review/prune-review/kube/internal/extract"

type helmRelease = extract.HelmRelease

func decodeHelmRelease(encoded []byte) (helmRelease, error) {
	return extract.DecodeHelmRelease(encoded)
}
