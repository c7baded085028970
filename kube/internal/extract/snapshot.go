package extract

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// DigestsOf returns the digests of the images as a set.
func DigestsOf(images []model.Image) map[model.Digest]struct{} {
	digests := make(map[model.Digest]struct{}, len(images))
	for i := range images {
		digests[images[i].Digest] = struct{}{}
	}
	return digests
}

// UnknownDigests returns what the streams and indexes list and known lacks, and adds it there.
func UnknownDigests(known map[model.Digest]struct{}, streams []model.Stream, images []model.Image) []model.Digest {
	var unknown []model.Digest
	check := func(digest model.Digest) {
		if _, ok := known[digest]; !ok && !digest.IsZero() {
			known[digest], unknown = struct{}{}, append(unknown, digest)
		}
	}
	for _, stream := range streams {
		for _, tag := range stream.Tags {
			for i := range tag.Revisions {
				check(tag.Revisions[i].Digest)
			}
		}
	}
	for i := range images {
		for _, child := range images[i].Children {
			check(child.Digest)
		}
	}
	return unknown
}

// Complete puts the findings into a snapshot that has all else.
func Complete(s *model.Snapshot, findings Findings) {
	s.References, s.Mirrors, s.SizeLimits = findings.References, findings.Mirrors, findings.SizeLimits
	s.Pruner = findings.Pruner(s.Taken)
	s.Warnings = append(s.Warnings, findings.Warnings...)
	slices.SortFunc(s.Kinds, func(a, b model.KindStatus) int { return cmp.Compare(a.Resource, b.Resource) })
}
