package files

import (
	"errors"
	"fmt"
	"time"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// planHead is what stands before a plan's entries.
type planHead struct {
	Header
	Cluster model.Cluster `json:"cluster"`
	Taken   time.Time     `json:"taken"`
	Policy  model.Policy  `json:"policy"`
	Inputs  model.Inputs  `json:"inputs,omitzero"`
	Summary model.Summary `json:"summary"`
}

// revisionEntry is a model.PlanRevision in a file. A pointer tells a key that is
// missing from a zero value, which the revision of a reference tag can have.
type revisionEntry struct {
	Stream   model.StreamName `json:"stream"`
	Tag      string           `json:"tag"`
	Revision int              `json:"revision"`
	Digest   *model.Digest    `json:"digest"`
	Created  *time.Time       `json:"created"`
	Age      model.AgeSource  `json:"createdFrom,omitzero"`
	outcome
}

// imageEntry is a model.PlanImage in a file.
type imageEntry struct {
	Digest   model.Digest     `json:"digest"`
	Stream   model.StreamName `json:"stream,omitzero"`
	Untagged bool             `json:"untagged,omitzero"`
	Created  time.Time        `json:"created,omitzero"`
	outcome
}

// outcome is what the two kinds of entry share.
type outcome struct {
	Action  action                `json:"action"`
	Size    int64                 `json:"size"`
	Frees   int64                 `json:"frees"`
	Reasons []model.FindingReason `json:"reasons"`
	// Comment is for whoever edits the plan, since JSON has no other place for one.
	Comment string `json:"comment,omitzero"`
}

func newOutcome(a model.Action, size, frees int64, reasons []model.Reason) outcome {
	written := make([]model.FindingReason, len(reasons))
	for i, reason := range reasons {
		written[i] = model.FindingReason{Rule: reason.Rule, Message: text.Reason(reason), UsedBy: reason.UsedBy, UsedByTotal: reason.UsedByTotal.References}
	}
	return outcome{Action: action(a), Size: size, Frees: frees, Reasons: written}
}

func newRevisionEntry(r model.PlanRevision) revisionEntry {
	return revisionEntry{
		Stream: r.Stream, Tag: r.Tag, Revision: r.Position, Digest: new(r.Digest), Created: new(r.Created.UTC()), Age: r.Age,
		outcome: newOutcome(r.Action, r.Size, r.Frees, r.Reasons),
	}
}

func newImageEntry(i model.PlanImage) imageEntry {
	return imageEntry{
		Digest: i.Digest, Stream: i.Stream, Untagged: i.Untagged, Created: i.Created.UTC(),
		outcome: newOutcome(i.Action, i.Size, i.Frees, i.Reasons),
	}
}

func (e revisionEntry) check() error {
	switch {
	case e.Stream == model.StreamName{}:
		return missingKey("stream")
	case e.Tag == "":
		return missingKey("tag")
	case e.Digest == nil:
		return missingKey("digest")
	case e.Created == nil:
		return missingKey("created")
	}
	return e.outcome.check()
}

func (e imageEntry) check() error {
	if e.Digest.IsZero() {
		return missingKey("digest")
	}
	return e.outcome.check()
}

func (o outcome) check() error {
	if o.Action == "" {
		return errors.New(`the entry has no "action": give it keep or delete`)
	}
	return nil
}

func missingKey(key string) error { return fmt.Errorf("the entry has no %q", key) }

// action is a model.Action that refuses any other word.
type action model.Action

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *action) UnmarshalText(word []byte) error {
	for _, known := range []model.Action{model.Keep, model.Delete} {
		if string(word) == string(known) {
			*a = action(known)
			return nil
		}
	}
	return fmt.Errorf("%.60q is not an action: write keep or delete, in lower case", word)
}
