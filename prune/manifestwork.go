package prune

import (
	"cmp"
	"slices"

	"github.com/prune-review/prune-review/model"
)

// Manifests lists what carries out a review of any registry, by repository and
// digest. It is empty for a cluster's streams.
func (r *Review) Manifests() []model.ManifestWork {
	if r.registry == nil {
		return nil
	}
	untagged := map[model.StreamName][]Entry{}
	for e := Entry(r.revisions); int(e) < len(r.entries); e++ {
		for _, repository := range r.copies[e] {
			untagged[repository] = append(untagged[repository], e)
		}
	}
	var work []model.ManifestWork
	for i := range r.streams {
		work = append(work, r.manifestsOf(&r.streams[i], untagged[r.streams[i].Name])...)
	}
	r.addOrder(work)
	return work
}

func (r *Review) manifestsOf(s *stream, untagged []Entry) []model.ManifestWork {
	entries := untagged
	for i := range s.tags {
		for e := range s.tags[i].all() {
			entries = append(entries, e)
		}
	}
	byImage := map[imageID]*model.ManifestWork{}
	for _, e := range entries {
		if r.deleted[e] {
			r.addDeleted(byImage, s.Name, e)
		}
	}
	staying := map[imageID]bool{}
	for i := 0; len(byImage) > 0 && i < len(entries); i++ {
		if !r.deleted[entries[i]] {
			r.addFamily(staying, r.entries[entries[i]].image)
		}
	}
	for image := range byImage {
		if r.manifestStays(s.Name, image) {
			r.addFamily(staying, image)
		}
	}
	var all []model.ManifestWork
	for image, work := range byImage {
		work.Stays = staying[image]
		if !work.Stays {
			work.Blobs = r.unheldBlobs(image)
		}
		if !work.Stays || len(work.Tags) > 0 {
			all = append(all, *work)
		}
	}
	slices.SortFunc(all, func(a, b model.ManifestWork) int { return a.Digest.Compare(b.Digest) })
	return all
}

func (r *Review) addDeleted(byImage map[imageID]*model.ManifestWork, repository model.StreamName, e Entry) {
	image := r.entries[e].image
	r.walk(image, func(member imageID) bool {
		if byImage[member] != nil {
			return false
		}
		byImage[member] = &model.ManifestWork{ManifestRef: model.ManifestRef{Repository: repository, Digest: r.images[member].Digest}}
		return true
	})
	switch t, work := r.tagOf(e), byImage[image]; {
	case t == nil || work == nil:
	case e == t.head:
		work.Tags = append(work.Tags, t.Name)
	default:
		work.Earlier = append(work.Earlier, t.Name)
	}
}

func (r *Review) unheldBlobs(image imageID) (blobs []model.Blob) {
	for _, blob := range r.images[image].Blobs {
		if r.blobHolds[blob] == 0 {
			blobs = append(blobs, r.blobs.At(blob))
		}
	}
	return blobs
}

// addOrder puts a manifest after the indexes above it, and a signature or a
// referrer after its subject, so that a run that stops leaves no image unsigned.
func (r *Review) addOrder(work []model.ManifestWork) {
	going := map[model.Digest][]model.ManifestRef{}
	for _, w := range work {
		if !w.Stays {
			going[w.Digest] = append(going[w.Digest], w.ManifestRef)
		}
	}
	for i := range work {
		w := &work[i]
		w.After = r.nextIndexesGoing(w.ManifestRef, going)
		subjects := []model.Digest{r.registry.Subjects[w.Digest]}
		for _, name := range slices.Concat(w.Tags, w.Earlier) {
			subjects = append(subjects, SignedDigest(name))
		}
		for _, subject := range subjects {
			w.After = append(w.After, going[subject]...)
		}
	}
}

// nextIndexesGoing returns the nearest indexes above a manifest that its repository
// loses. They wait in turn for those above them.
func (r *Review) nextIndexesGoing(manifest model.ManifestRef, going map[model.Digest][]model.ManifestRef) (next []model.ManifestRef) {
	reachable(r.parents[manifest.Digest], func(index imageID) []imageID {
		above := model.ManifestRef{Repository: manifest.Repository, Digest: r.images[index].Digest}
		if !slices.Contains(going[above.Digest], above) {
			return r.parentsOf(index)
		}
		next = append(next, above)
		return nil
	})
	return next
}

// manifestsAsWork is Work for any registry, where no link or blob is deleted.
func (r *Review) manifestsAsWork() model.Work {
	var work model.Work
	for i := range r.streams {
		if s := r.streamWork(&r.streams[i]); s.Revisions > 0 {
			// A registry does not move a tag to an earlier revision.
			s.RemovedTags, s.MovedTags = append(s.RemovedTags, s.MovedTags...), nil
			work.Streams = append(work.Streams, s)
		}
	}
	for _, manifest := range r.Manifests() {
		if !manifest.Stays {
			work.Images = append(work.Images, model.ImageWork{Digest: manifest.Digest})
		}
	}
	return work
}

// manifestDeletions is Deletions for any registry.
func (r *Review) manifestDeletions(yield func(model.Event) bool) {
	work, edited := r.Manifests(), map[model.StreamName]bool{}
	holders := model.NewBlobHolders(work)
	for _, manifest := range work {
		for _, event := range manifest.Events(holders.Release(manifest), edited[manifest.Repository]) {
			edited[manifest.Repository] = edited[manifest.Repository] || event.Step == model.StepStreams
			if !yield(event) {
				return
			}
		}
	}
}

// planManifests lists a manifest that goes once for each repository that loses it.
func (r *Review) planManifests(cut cutter) []model.PlanImage {
	var all []model.PlanImage
	for _, work := range r.Manifests() {
		if !work.Stays {
			planned := r.planImage(r.imageOf(work.Digest), cut)
			if planned.Stream != work.Repository {
				planned.Frees = 0
			}
			planned.Stream, planned.Action = work.Repository, model.Delete
			all = append(all, planned)
		}
	}
	for e := r.revisions; e < len(r.entries); e++ {
		if !r.deleted[e] {
			all = append(all, r.planImage(r.entries[e].image, cut))
		}
	}
	slices.SortFunc(all, func(a, b model.PlanImage) int { return cmp.Or(a.Digest.Compare(b.Digest), a.Stream.Compare(b.Stream)) })
	return all
}
