package ui_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui"
)

// The screen needs a terminal, so go test only compiles this example.
func ExampleReviewImages() {
	snapshot := &model.Snapshot{} // a real program reads it with package kube
	_, err := ui.ReviewImages(context.Background(), ui.Images{
		Cluster:  snapshot.Cluster,
		ReadOnly: "this program only browses",
		Load: func(context.Context, func(model.KindStatus)) (*prune.Review, error) {
			return prune.New(snapshot, model.DefaultPolicy()), nil
		},
	})
	if err != nil && !errors.Is(err, context.Canceled) {
		fmt.Println(err)
	}
}

// pushedTags is a FindingSet: any type that can give a report.
type pushedTags map[string]bool

func (p pushedTags) Report() model.Report {
	var findings []model.Finding
	for _, tag := range []string{"shop/api:1.4", "shop/web:2.0"} {
		if !p[tag] {
			findings = append(findings, model.Finding{Subject: tag, Verdict: "missing"})
		}
	}
	return model.NewReport("Tags", findings, nil)
}

// ReviewFindings calls Load at the start and for each reload, and lists the report.
func ExampleFindings() {
	review := ui.Findings[pushedTags]{
		Title:  "Tags",
		Urgent: []model.FindingVerdict{"missing"},
		Load:   func(context.Context) (pushedTags, error) { return pushedTags{"shop/api:1.4": true}, nil },
	}

	// On a terminal: ui.ReviewFindings(ctx, review)
	set, _ := review.Load(context.Background())
	for _, finding := range set.Report().Findings {
		fmt.Println(finding.Verdict, finding.Subject)
	}
	// Output: missing shop/web:2.0
}
