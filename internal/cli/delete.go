package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/prune-review/prune-review/internal/apply"
	"github.com/prune-review/prune-review/internal/cli/advice"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

const journalExtension = ".jsonl"

// carryOut deletes what a review marks, as far as that is still safe.
func (s *session) carryOut(ctx context.Context, review *prune.Review, emit func(model.Event)) (result model.Result, err error) {
	refusal := errors.Join(requireComplete(review.Snapshot()), s.abortOver.refuse(review.Loss()))
	// Even a run that is refused puts back for one that was killed, and ends its pause.
	if refusal != nil && !s.hasUnfinishedRun() && len(s.pauseWarnings(ctx)) == 0 {
		return result, refusal
	}
	lock, warned, err := s.lockForRun(ctx, review.Snapshot().Cluster, emit)
	if err != nil {
		return result, errors.Join(refusal, err)
	}
	defer lock.Release(ctx)
	pods := s.takeOverRegistry(ctx, emit)
	result, err = s.runJob(ctx, review, pods, lock, refusal, emit)
	if lock.Taken() {
		pods.pause, pods.restart = nil, false // the run that took it ends the pause
	}
	err = errors.Join(err, pods.finish(ctx, &result))
	result.Warned = append(warned, result.Warned...)
	return result, err
}

// runJob only puts back if there is a refusal, or one comes up.
func (s *session) runJob(ctx context.Context, review *prune.Review, pods *registryPods, lock apply.Lock, refusal error, emit func(model.Event)) (result model.Result, err error) {
	snapshot, cluster := review.Snapshot(), review.Snapshot().Cluster
	job := apply.Job{
		Snapshot: snapshot, Policy: review.Policy(), Approval: prune.Approve(review.Plan()),
		Pins:    s.source.watchPolicy(review),
		CatchUp: s.catchUp, Cluster: s.source.client, Lock: lock, Emit: emit, Tuning: apply.DefaultTuning(),
	}
	if s.workers > 0 {
		job.Workers = s.workers
	}
	if job.Unfinished, err = apply.ReadLogs(knownJournals(s.journal), cluster, true); err != nil {
		return result, errors.Join(refusal, err)
	}
	deletes := refusal == nil && !deletesNothing(review.Summary())
	if usesRegistry(job.Policy) && (deletes || len(job.Unfinished) > 0) {
		client, closeRegistry, err := s.source.connection.registry.open(ctx, s.source.client, snapshot)
		if err == nil {
			defer closeRegistry()
			job.HasBlob = client.HasBlob
		}
		if deletes {
			job.Registry, refusal = client, err
		}
		if deletes && err == nil && s.pausePushes {
			refusal = pods.pauseDuring(ctx, &job)
		}
	}
	if refusal == nil {
		job.Journal, refusal = s.openJournal(cluster)
	}
	if refusal != nil {
		result, err = apply.Recover(ctx, job)
		return result, errors.Join(refusal, err)
	}
	journal := job.Journal // so that the job's snapshot can be freed during the run
	result, err = apply.Run(ctx, job)
	s.source.removed.forget()
	return result, errors.Join(err, journal.Close())
}

func usesRegistry(policy model.Policy) bool { return !policy.KeepBlobs && !policy.UntagOnly }

func (s *session) catchUp(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	snapshot, err := s.source.catchUp(ctx, previous)
	if err != nil && len(s.source.inputs.InUse)+len(s.source.others) > 0 {
		// The cluster's own users still tell what to put back.
		snapshot, _ = s.source.client.Refresh(ctx, previous, s.source.scan)
	}
	if err != nil {
		return snapshot, err
	}
	return snapshot, requireComplete(snapshot)
}

func (s *session) openJournal(cluster model.Cluster) (journal *apply.Journal, err error) {
	path := s.journal
	if path == "" {
		if path, err = newStateFile(cluster, journalExtension); err != nil {
			return nil, fmt.Errorf("cannot start the journal, so nothing was deleted: %w\nname a writable file with --journal", err)
		}
	}
	return apply.OpenJournal(path, cluster)
}

// knownJournals returns the files of the state folder, and one more.
func knownJournals(named string) []string {
	var paths []string
	if folder, err := stateFolder(); err == nil {
		paths, _ = filepath.Glob(filepath.Join(folder, "*"+journalExtension))
	}
	return append(paths, named)
}

// checkAccess tells, before the user has reviewed anything, whether a deletion
// could go ahead. It changes nothing.
func (s *session) checkAccess(ctx context.Context, snapshot *model.Snapshot) error {
	policy := s.policy.over(model.Policy{})
	if s.saved != nil {
		policy = s.policy.over(s.saved.policy)
	}
	for _, right := range []struct {
		verb, resource, namespace string
		needed                    bool
	}{
		{"delete", "images", "", !policy.UntagOnly},
		// With --include, rights in just those namespaces may do.
		{"update", "imagestreams/status", policy.Namespace, len(policy.Include) == 0},
	} {
		if !right.needed {
			continue
		}
		// If the question itself fails, the deletion will give the answer.
		if allowed, err := s.source.client.Can(ctx, right.verb, right.resource, right.namespace); err == nil && !allowed {
			return fmt.Errorf("you may not %s %s\ngrant the role that `prune-review rbac` prints, or system:image-pruner", right.verb, right.resource)
		}
	}
	if !usesRegistry(policy) || len(snapshot.Images) == 0 {
		return nil
	}
	return s.checkRegistry(ctx, snapshot)
}

// tellResult says what a run did. Its last line on summary is oc's.
func (s *session) tellResult(result model.Result, summary io.Writer) {
	s.tellSpared(result.Spared)
	for _, event := range result.Warned {
		s.warn(advice.Add(event.Err).Error())
	}
	for _, event := range result.Failed {
		s.note("%v", advice.Add(event.Err))
	}
	if result.Journal == "" {
		return
	}
	if result.Counts.Blobs > 0 {
		s.note("Freed %s.", text.Size(result.Counts.Bytes))
	}
	s.note("Journal: %s", result.Journal)
	switch {
	case result.RestartOwed():
		s.note("%s", strings.Join(append([]string{text.Restart(result)}, result.RestartCommands...), "\n  "))
	case result.Counts.Blobs > 0:
		s.note("%s", text.Restart(result))
	case result.Counts.Revisions > 0 && result.Counts.Images == 0:
		s.note("To undo it, until the next prune deletes the images:\n  prune-review restore %s --confirm", text.ShellWord(result.Journal))
	}
	_, _ = fmt.Fprintln(summary, text.Summary(result.Counts))
}

func (s *session) tellSpared(events []model.Event) {
	for _, event := range events {
		s.note("Spared %s: %s", event.Subject, text.Reason(event.Reason))
	}
}
