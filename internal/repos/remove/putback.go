package remove

import (
	"context"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
)

// putBackNeeded undoes what was sent and is no part of the work any more.
func (p *pass) putBackNeeded(ctx context.Context, work []model.ManifestWork) error {
	needed, undecided := p.needed(work)
	if len(needed) == 0 {
		p.unchecked = undecided
		return nil
	}
	log, err := journal.Read(p.journalPath)
	if err != nil {
		return err
	}
	var manifests []journal.Manifest
	for _, saved := range slices.Backward(log.Manifests) {
		if w, ok := needed[saved.ManifestRef]; ok {
			saved.ManifestWork = w
			manifests = append(manifests, saved)
			delete(needed, w.ManifestRef)
		}
	}
	p.run.current = false
	err = Restore(ctx, RestoreJob{Registry: p.run.job.Registry, Manifests: manifests, Confirm: true, Tuning: p.run.job.Tuning, Report: func(outcome Restored) {
		undecided = p.notePutBack(outcome) || undecided
	}})
	p.unchecked = undecided || err != nil
	return err
}

// needed returns the part of what was sent that must come back. undecided is set if an unread repository leaves that open.
func (p *pass) needed(work []model.ManifestWork) (needed map[model.ManifestRef]model.ManifestWork, undecided bool) {
	free := map[model.ManifestRef]model.ManifestWork{}
	for _, w := range work {
		if _, sent := p.sent[w.ManifestRef]; sent {
			free[w.ManifestRef] = w
		}
	}
	needed = map[model.ManifestRef]model.ManifestWork{}
	for ref, sent := range p.sent {
		still, listed := free[ref]
		sent.Tags = slices.DeleteFunc(slices.Clone(sent.Tags), func(tag string) bool { return slices.Contains(still.Tags, tag) || slices.Contains(still.Earlier, tag) })
		switch {
		case p.run.snapshot.Registry.Unread[ref.Repository] != "":
			undecided = true
		case len(sent.Tags) > 0 || !sent.Stays && (!listed || still.Stays):
			needed[ref] = sent
		}
	}
	return needed, undecided
}

// notePutBack reports an outcome, and whether another run should try again.
func (p *pass) notePutBack(outcome Restored) (again bool) {
	w := outcome.ManifestWork
	if outcome.Err != nil {
		p.run.fail(w, "put back", fmt.Errorf("it has come to be needed, and is gone: %w", outcome.Err))
	} else if outcome.Changed {
		p.run.report(model.Event{Step: model.StepCatchUpAgain, Kind: model.Warned, Err: fmt.Errorf("put %s back: it came to be needed while it was being deleted", nameOf(w))})
		_ = p.run.recordRevisions(journal.StepPutBack, []model.ManifestWork{w}) // the next write fails too
		p.uncount(w)
	}
	if outcome.Err != nil && !outcome.Lost {
		return true
	}
	p.handled[w.ManifestRef] = true
	delete(p.sent, w.ManifestRef)
	delete(p.gone, w.ManifestRef)
	return false
}

// uncount takes work that this run did, and has undone, out of its result.
func (p *pass) uncount(w model.ManifestWork) {
	if _, own := p.announced[w.ManifestRef]; own && p.gone[w.ManifestRef] {
		p.run.result.Counts.Images--
		p.run.result.Counts.Revisions -= len(w.Tags)
	}
}
