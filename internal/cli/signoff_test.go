package cli

import "testing"

func TestTheReportTakesAGoalADeadlineAndAContact(t *testing.T) {
	tr := newTrial(t)
	tr.run(0, "images -o markdown --goal 1Gi --deadline 2027-01-08 --contact ops@example.com").
		says("Goal: free 1.0 GiB", "short", "tell ops@example.com by Friday 8 January 2027", "| shop | 60 MiB | 60 MiB | 20 MiB | 40 MiB |").untouched()
	tr.run(1, "images -o markdown --deadline friday").says("write it as 2027-01-31")
}
