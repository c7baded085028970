package report

import (
	"cmp"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Objections says by when, and to whom, a team may object to a plan. Either may be empty.
type Objections struct {
	Deadline time.Time
	Contact  string
}

func (o Objections) contact() string { return cmp.Or(o.Contact, "whoever runs this clean-up") }

// sentence is empty if neither was given.
func (o Objections) sentence() string {
	switch {
	case !o.Deadline.IsZero():
		return "To keep something, tell " + o.contact() + " by " + o.Deadline.Format("Monday 2 January 2006") + "."
	case o.Contact != "":
		return "To keep something, tell " + o.Contact + " before the plan is applied."
	}
	return ""
}

func writeHowToObject(p page, plan model.Plan, objections Objections) {
	p.section("object", "How to object")
	location := "the policy file"
	if path := plan.Inputs.Policy; path == "" || path == "cluster" {
		location = "the cluster's pins file"
	}
	opening := "To keep something"
	if _, elsewhere := plan.Cluster.Registry(); !elsewhere && !plan.Policy.IgnoreTeamPins {
		writeHowToAnnotate(p)
		opening = "Otherwise"
	}
	p.paragraph(opening + ", send a pin to " + objections.contact() + ", for " + location + ". A pin that is added before the run holds, even after sign-off.")
	p.code([]string{
		"pins:",
		"  - ref: NAMESPACE/STREAM@sha256:DIGEST   # from the Image column",
		"    reason: why it must stay",
		"    until: " + plan.Taken.AddDate(0, 6, 0).Format(time.DateOnly) + "                     # optional: its last day",
		"  - ref: NAMESPACE/STREAM:v1.*            # the newest revision of each such tag",
		"    reason: why they must stay",
	})
}

func writeHowToAnnotate(p page) {
	p.paragraph("To keep something, annotate its stream with tag patterns or digests, parted by commas, and the reason after #. " +
		"It holds even after sign-off. If the stream has the annotation already, repeat its entries and add --overwrite.")
	p.code([]string{"oc annotate imagestream/STREAM -n NAMESPACE '" + model.KeepAnnotation + "=v1.*, sha256:DIGEST # why it must stay'"})
}
