package prune

import (
	"fmt"

	"github.com/prune-review/prune-review/model"
)

// expectation is what the approver of a plan expected of it.
type expectation struct {
	freedBytes int64
	// keptByHand counts the entries whose action was changed to keep in the file.
	keptByHand int
}

func (s *expectation) noteKept(reasons []model.Reason) {
	if listed := rulesOf(reasons); listed&(deleting|marked) != 0 && listed&(locking|keptByUser) == 0 {
		s.keptByHand++
	}
}

// Shortfall returns the bytes that the approved plan was made to free, and why
// the review frees less. With no shortfall, or no plan, there are no causes.
func (r *Review) Shortfall() (expectedBytes int64, causes []string) { return r.mode.shortfall(r) }

func (m *underApproval) shortfall(r *Review) (expectedBytes int64, causes []string) {
	if !m.freesLess(r) {
		return 0, nil
	}
	a := m.approval
	switch {
	case r.policy.UntagOnly:
		return a.expected.freedBytes, []string{"--untag-only leaves all content"}
	case r.policy.KeepBlobs:
		return a.expected.freedBytes, []string{"--prune-registry=false leaves all blobs"}
	}
	var gone, staying int
	for _, listed := range a.digests.all {
		if !listed.deletesImage() {
			continue
		}
		if image := r.imageOf(listed.digest); image == none {
			gone++
		} else if r.imageHolds[image] > 0 {
			staying++
		}
	}
	add := func(count int, format string) {
		if count > 0 {
			causes = append(causes, fmt.Sprintf(format, count))
		}
	}
	add(staying, "%d of its images must be kept")
	add(len(m.sparedBlobs(r)), "newer images share %d of its blobs")
	add(gone, "%d of its images went before this run")
	add(a.expected.keptByHand, "%d of its entries changed to keep in the file")
	if len(causes) == 0 {
		causes = []string{"its summary counts more than its entries free"}
	}
	return a.expected.freedBytes, causes
}

func (m *underApproval) freesLess(r *Review) bool {
	return r.Summary().FreedBytes < m.approval.expected.freedBytes
}
