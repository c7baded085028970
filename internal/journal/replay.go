package journal

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// replay follows the lines of one run, to find what it removed in the end.
type replay struct {
	run     history.Run
	outcome *Outcome
	// listing is set when this run's entries are wanted, and counting when no run's are.
	listing, counting bool
	query             history.Query
	literal           []byte

	streams map[string]*streamEdits
	images  []model.Digest
	// keptImages holds the subjects of images whose deletion was announced and did not happen.
	keptImages map[string]bool
}

func newReplay(path string, start Record, wanted selection) *replay {
	run := history.NewRun(start.Cluster, start.Time)
	run.Journal, run.Estimated, run.Error = path, true, errUnfinished
	return &replay{
		run: run, listing: run.ID == wanted.id, counting: wanted.id == "", query: wanted.query, literal: []byte(wanted.query.Literal()),
		streams: map[string]*streamEdits{}, keptImages: map[string]bool{},
	}
}

// skips counts a line that need not be decoded, and reports whether it is such.
func (p *replay) skips(l line) bool {
	if step := l.contentStep(); step != "" {
		if step == StepImage && p.wantsImage(l) {
			return false
		}
		p.count(step)
		return true
	}
	isRemoval := bytes.HasPrefix(l.text, []byte(`{"step":"remove"`))
	return isRemoval && !p.counting && (!p.listing || !bytes.Contains(l.text, p.literal))
}

// wantsImage needs every image of a run that removed something wanted, to tell which were deleted.
func (p *replay) wantsImage(l line) bool {
	return p.listing && (len(p.streams) > 0 || bytes.Contains(l.text, p.literal))
}

func (p *replay) count(step Step) {
	p.run.Success = false
	switch done := &p.run.Done; step {
	case StepLayerLink:
		done.LayerLinks++
	case StepManifestLink:
		done.ManifestLinks++
	case StepBlob:
		done.Blobs++
	case StepImage:
		done.Images++
	case StepSpared:
		p.run.Spared++
	case StepFailed:
		p.run.Failed++
	default:
	}
}

func (p *replay) add(r Record) error {
	p.count(r.Step)
	p.outcome = cmp.Or(r.Outcome, p.outcome)
	switch r.Step {
	case StepRemove, StepPutBack:
		if !wellFormed(r.Removal) {
			return errChanged
		}
		name := r.Removal.Stream.String()
		if p.streams[name] == nil {
			p.streams[name] = &streamEdits{}
		}
		p.streams[name].add(r)
	case StepImage:
		p.images = append(p.images, r.Digest)
	case StepSpared, StepFailed:
		p.keptImages[r.Subject] = true
		if edits := p.streams[strings.TrimPrefix(r.Subject, "stream ")]; edits != nil && r.Step == StepFailed {
			edits.undoLast()
		}
	case stepEnd:
		p.run.Success, p.run.Seconds = true, float64(r.Time.Sub(p.run.Started).Milliseconds())/1000
	default:
	}
	return nil
}

func (p *replay) detail() history.Detail {
	deleted := map[model.Digest]bool{}
	for _, image := range p.images {
		deleted[image] = !p.keptImages["image "+image.Short()]
	}
	var entries []history.Entry
	for _, edits := range p.streams {
		removed := edits.removed()
		p.run.Done.Streams += min(1, len(removed))
		p.run.Done.Revisions += len(removed)
		if p.listing {
			entries = append(entries, removed...)
		}
	}
	slices.SortStableFunc(entries, func(a, b history.Entry) int { return a.Stream.Compare(b.Stream) })
	listed := map[model.Digest]bool{}
	for i, e := range entries {
		entries[i].ImageDeleted, listed[e.Digest] = deleted[e.Digest], true
	}
	untagged := history.Why{Rule: model.RuleUntagged, Message: text.Label(model.RuleUntagged)}
	for _, image := range p.images {
		if deleted[image] && !listed[image] {
			entries, listed[image] = append(entries, history.Entry{Digest: image, Why: untagged, ImageDeleted: true}), true
		}
	}
	return history.Detail{Run: p.summary(), Entries: slices.DeleteFunc(entries, func(e history.Entry) bool { return !p.query.Matches(e) })}
}

// summary prefers the run's own to what its lines add up to.
func (p *replay) summary() history.Run {
	run := p.run
	if p.outcome != nil {
		p.outcome.Journal = run.Journal
		return p.outcome.Run
	}
	if run.Done.Revisions > 0 && run.Done.Images == 0 {
		run.Action = history.Untagged
	}
	switch {
	case run.Success && run.Failed > 0:
		run.Success, run.Error = false, text.Count(run.Failed, "step")+" failed"
	case run.Success:
		run.Error = ""
	}
	return run
}
