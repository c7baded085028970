package manifest

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
	"github.com/prune-review/prune-review/model"
)

// ReadDump is kube.ReadDump.
func ReadDump(path string) (*model.Snapshot, error) {
	files, err := input.Walk(path)
	if err != nil {
		return nil, err
	}
	files, gather := objectFiles(path, files)
	d := newDump()
	if err := walkFiles(files, nil, d.read); err != nil {
		return nil, err
	}
	snapshot, err := d.snapshot(gather)
	if err != nil {
		if gather.found {
			err = fmt.Errorf("%w\na must-gather has no Images, and only the platform's namespaces", err)
		}
		return nil, fmt.Errorf("%s %w\nmake a complete dump with `prune-review snapshot cluster.snapshot`, or with `%s`", path, err, dumpCommand())
	}
	return snapshot, nil
}

// dumpKinds are the built-in kinds that a dump should have. ConfigMaps and
// Secrets are not asked for, as a dump is handed around.
func dumpKinds() []api.Resource {
	var kinds []api.Resource
	for _, kind := range extract.Builtin() {
		if kind.Name != "ConfigMap" && kind.Name != "Secret" {
			kinds = append(kinds, api.BuiltinResource(kind))
		}
	}
	return kinds
}

func dumpCommand() string {
	names := []string{api.Images.String(), api.Streams.Plural}
	for _, r := range dumpKinds() {
		names = append(names, r.Plural)
	}
	return "oc get " + strings.Join(names, ",") + " -A -o json"
}

func (d *dump) snapshot(gather mustGather) (*model.Snapshot, error) {
	s := &model.Snapshot{Taken: d.taken(), Streams: d.streams, Images: d.images, Blobs: d.imageReader.Blobs}
	missing := extract.UnknownDigests(extract.DigestsOf(s.Images), s.Streams, nil)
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
	s.Dump = &model.Dump{MissingNamespaces: missingNamespaces(s, gather)}
	if len(s.Dump.MissingNamespaces) > 0 {
		s.Warnings = append(s.Warnings, missingNamespacesWarning(s.Dump.MissingNamespaces, gather))
	}
	for _, kind := range d.damaged {
		s.Warnings = append(s.Warnings, kind.warning())
	}
	var absent []string
	for _, r := range dumpKinds() {
		if d.counts[r.String()] == 0 {
			absent = append(absent, r.Plural)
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
	s.Warnings = append(s.Warnings, d.agesWarning(s.Taken))
	d.users.Merge(d.imageReader.Misnamed)
	extract.Complete(s, d.users.Findings)
	return s, nil
}

// taken returns the newest time in the dump, which cannot have been made
// before it. A file's own time changes when it is copied, and a time too late
// would age a fresh push into the plan.
func (d *dump) taken() time.Time {
	now := time.Now().UTC()
	if d.newest.IsZero() || d.newest.After(now) {
		return now
	}
	return d.newest
}

func (d *dump) agesWarning(taken time.Time) string {
	why := "the newest time in the dump"
	if !taken.Equal(d.newest) {
		why = "the present, as the dump has no times, or one in the future"
	}
	return fmt.Sprintf("ages count from %s, %s", taken.Format(time.RFC3339), why)
}
