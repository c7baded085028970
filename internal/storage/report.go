package storage

import (
	"fmt"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
)

// The verdicts of a report on the storage.
const (
	VerdictOrphan  model.FindingVerdict = "orphan"
	VerdictDamaged model.FindingVerdict = "damaged"
	VerdictUpload  model.FindingVerdict = "upload"
)

// The rules of its reasons.
const (
	ruleOld       model.Rule = "unrecorded"
	ruleRecent    model.Rule = "orphans-older-than"
	ruleMissing   model.Rule = "missing-blob"
	ruleRepair    model.Rule = "repair"
	ruleUploading model.Rule = "unfinished-upload"
)

// MostReported is as many orphans as a report can name within the memory of a listing.
const MostReported = 100_000

// Report names every damaged image, and at most that many of the largest
// orphans and uploads. Its summary counts them all.
func (c *Comparison) Report(most int) model.Report {
	var findings []model.Finding
	for _, damage := range c.Damaged {
		findings = append(findings, damage.finding())
	}
	for _, orphan := range c.Orphans[:min(most, len(c.Orphans))] {
		reason := model.FindingReason{Rule: ruleRecent, Message: text.Size(orphan.Size) + ", " + c.WhyOrphan(orphan)}
		if c.Old(orphan) {
			reason.Rule = ruleOld
		}
		findings = append(findings, model.Finding{Subject: orphan.Digest.String(), Verdict: VerdictOrphan, Reasons: []model.FindingReason{reason}})
	}
	for _, upload := range c.Uploads[:min(most, len(c.Uploads))] {
		reason := model.FindingReason{Rule: ruleUploading, Message: text.Size(upload.Size) + ", " + c.WhyUpload(upload)}
		findings = append(findings, model.Finding{Subject: upload.Repository + "/_uploads/" + upload.ID, Verdict: VerdictUpload, Reasons: []model.FindingReason{reason}})
	}
	title := fmt.Sprintf("Storage: %s of blobs, of which %s are orphaned", text.Size(c.StoredBytes), text.Size(c.OrphanBytes))
	report := model.NewReport(title, findings, c.Warnings())
	countUnlisted(&report, VerdictOrphan, len(c.Orphans))
	countUnlisted(&report, VerdictUpload, len(c.Uploads))
	return report
}

func countUnlisted(report *model.Report, verdict model.FindingVerdict, all int) {
	if listed := report.Summary[verdict]; listed < all {
		report.Summary[verdict] = all
		report.Warnings = append(report.Warnings, fmt.Sprintf("only the %s largest of %s are listed", text.Number(listed), text.Count(all, string(verdict))))
	}
}

// AddBytes puts the totals beside the counts of a report's summary, for programs.
func (c *Comparison) AddBytes(report *model.Report) {
	report.Summary["storedBytes"], report.Summary["orphanBytes"] = int(c.StoredBytes), int(c.OrphanBytes)
}

// Warnings says what the comparison may have missed.
func (c *Comparison) Warnings() (warnings []string) {
	if unread := c.Snapshot.Unread(); len(unread) > 0 && len(c.Damaged) > 0 {
		warnings = append(warnings, fmt.Sprintf("more workloads may use the damaged images: listing %s %s", unread[0].Resource, unread[0].Problem))
	}
	return warnings
}

// WhyOrphan gives the reason for which an orphan goes or stays.
func (c *Comparison) WhyOrphan(orphan *Blob) string {
	age := text.Age(c.Now.Sub(orphan.Touched()))
	switch {
	case c.Old(orphan):
		return "no image records it, and it was last uploaded or mounted " + age + " ago"
	case orphan.Touched().IsZero():
		return "kept: the storage does not tell its age"
	}
	return "kept: uploaded or mounted " + age + " ago, so a push may still need it"
}

// WhyUpload says what becomes of an upload.
func (c *Comparison) WhyUpload(upload *Upload) string {
	const fate = "the registry removes it after 7 days"
	if upload.Modified.IsZero() {
		return "unfinished; " + fate
	}
	return "unfinished, last written " + text.Age(c.Now.Sub(upload.Modified)) + " ago; " + fate
}

func (d Damage) finding() model.Finding {
	message := "it " + d.Loss()
	if len(d.Revisions) > 0 {
		message += "; listed as " + text.Some(d.Tags(), 5)
	}
	if len(d.Workloads) > 0 {
		message += "; needed by " + text.Users(d.Workloads)
	}
	return model.Finding{Subject: d.Subject(), Verdict: VerdictDamaged, Reasons: []model.FindingReason{
		{Rule: ruleMissing, Message: message, UsedBy: d.Workloads},
		{Rule: ruleRepair, Message: d.Repair()},
	}}
}
