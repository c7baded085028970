package kube

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// ReadDump reads the output of `oc get -o yaml` or `-o json`, a folder of such
// files, or a must-gather. The built-in kinds that it lacks are model.KindAbsent,
// and named in a warning. Any Helm releases in it count as users.
func ReadDump(path string) (*model.Snapshot, error) {
	files, err := input.Walk(path)
	if err != nil {
		return nil, err
	}
	d := newDump()
	if err := walkFiles(objectFiles(path, files), nil, func(m manifest) error { return m.wrap(d.read(m)) }); err != nil {
		return nil, err
	}
	snapshot, err := d.snapshot()
	if err != nil {
		return nil, fmt.Errorf("%s %w\nmake a complete dump with `prune-review snapshot FILE`, or with `%s`", path, err, dumpCommand())
	}
	return snapshot, nil
}

// objectFiles leaves out the metrics, rules and other matter that a must-gather
// has beside its two folders of objects.
func objectFiles(root string, files []string) []string {
	below := func(folder string) func(string) bool {
		return func(file string) bool {
			relative, _ := filepath.Rel(root, file)
			return slices.Contains(strings.Split(filepath.ToSlash(relative), "/"), folder)
		}
	}
	clusterScoped, namespaced := below("cluster-scoped-resources"), below("namespaces")
	if !slices.ContainsFunc(files, clusterScoped) {
		return files
	}
	// What someone added at the top, such as the images, is meant to be read.
	return slices.DeleteFunc(files, func(file string) bool {
		return !clusterScoped(file) && !namespaced(file) && filepath.Dir(file) != filepath.Clean(root)
	})
}

// dumpKinds are the built-in kinds that a dump should have. ConfigMaps and
// Secrets are not asked for, as a dump is handed around.
func dumpKinds() []apiResource {
	var kinds []apiResource
	for _, kind := range extract.Builtin() {
		if kind.Name != "ConfigMap" && kind.Name != "Secret" {
			kinds = append(kinds, builtinResource(kind))
		}
	}
	return kinds
}

func dumpCommand() string {
	names := []string{imagesResource.String(), streamsResource.plural}
	for _, r := range dumpKinds() {
		names = append(names, r.plural)
	}
	return "oc get " + strings.Join(names, ",") + " -A -o json"
}

func (d *dump) snapshot() (*model.Snapshot, error) {
	s := &model.Snapshot{Taken: d.taken(), Streams: d.streams, Images: d.images.images, Blobs: d.images.reader.Blobs}
	missing := unknownDigests(digestsOf(s.Images), s.Streams, nil)
	switch {
	case len(s.Streams) == 0 && len(s.Images) == 0:
		return nil, errors.New("holds no image streams and no Images, so there is nothing to review; if it is a snapshot, name its file, not a pipe or a folder")
	case len(s.Streams) == 0:
		return nil, errors.New("holds no image streams, so every image would seem untagged")
	case len(s.Images) == 0 && len(missing) > 0:
		return nil, errors.New("holds image streams but no Images, so every revision would seem to have lost its image")
	case len(missing) > 0:
		s.Warnings = append(s.Warnings, fmt.Sprintf(
			"the dump lacks the Images of %d of the listed digests, such as %s: their revisions count as having lost their image", len(missing), missing[0].Short()))
	}
	var absent []string
	for _, r := range dumpKinds() {
		if d.counts[r.String()] == 0 {
			absent = append(absent, r.plural)
			s.Kinds = append(s.Kinds, model.KindStatus{Resource: r.String(), State: model.KindAbsent})
		}
	}
	if !d.hasCustom {
		absent = append(absent, "custom resources")
	}
	if len(absent) > 0 {
		s.Warnings = append(s.Warnings, "the dump has no "+strings.Join(absent, ", ")+": an image that only those use is not seen to be in use")
	}
	for resource, objects := range d.counts {
		s.Kinds = append(s.Kinds, model.KindStatus{Resource: resource, State: model.KindRead, Objects: objects})
	}
	complete(s, d.users.Findings)
	return s, nil
}

// taken returns the newest time in the dump, which cannot have been made
// before it. A file's own time changes when it is copied, and a time too late
// would age a fresh push into the plan.
func (d *dump) taken() time.Time {
	now := time.Now().UTC()
	return earlier(now, cmp.Or(d.newest, now))
}
