package apply

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/internal/pool"
	"github.com/prune-review/prune-review/model"
)

func TestOnlyAWriteThatWentThroughCounts(t *testing.T) {
	for name, c := range map[string]struct {
		// meanwhile happens before the status is written.
		meanwhile func(*oldTag) error
		removed   int
	}{
		"nothing happens":       {func(*oldTag) error { return nil }, 1},
		"the stream is deleted": {func(*oldTag) error { return model.ErrNotFound }, 0},
		"the tag is deleted": {func(o *oldTag) error {
			o.app.Tags = slices.Clone(o.app.Tags[1:])
			o.changed(o.app)
			return nil
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOldTag(t)
			o.beforeWrite = func(n int) error {
				if n == 2 {
					return c.meanwhile(o)
				}
				return nil
			}
			job, removed := o.job(), 0
			job.Emit = func(event model.Event) {
				if event.Kind == model.Deleted && event.Step == model.StepStreams {
					removed += event.Count
				}
			}
			o.run(job, "")
			log, err := journal.Read(o.journal)
			if err != nil || removed != c.removed || len(log.Removals) != 1 {
				t.Errorf("it counted %d, and its journal is %+v: %v", removed, log, err)
			}
		})
	}
}

func TestAnOutageStopsAStepButMissingRightsDoNot(t *testing.T) {
	for words, failure := range map[string]error{"failures in a row": errFlaky, "step(s) failed": model.ErrForbidden} {
		o := newOldTag(t)
		for i := range 2 * pool.MaxFailures {
			stream := &worldStream{Stream: o.app.Stream}
			stream.Name.Namespace = fmt.Sprint("team", i)
			stream.Tags = slices.Clone(stream.Tags)
			stream.Tags[0].Spec = nil
			stream.Tags[0].Revisions = []model.Revision{{Digest: o.old, Created: o.user.revision.Created}}
			stream.Tags[1].Revisions = []model.Revision{{Digest: o.old, Created: o.now}}
			o.streams = append(o.streams, stream)
		}
		o.beforeWrite = failFrom(1, failure)
		o.run(o.job(), words)
	}
}

func TestASpecEntryThatCannotBeReturnedIsNamed(t *testing.T) {
	for firstFailure, lost := range map[int]bool{1: false, 2: true} {
		o := newOldTag(t)
		o.beforeWrite = failFrom(firstFailure, model.ErrForbidden)
		if warnings := o.run(o.job(), "step(s) failed"); strings.Contains(warnings, "lost its spec entry") != lost {
			t.Errorf("with writes failing from number %d it warned %q", firstFailure, warnings)
		}
	}
}
