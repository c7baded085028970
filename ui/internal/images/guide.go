package images

import (
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

// Guide implements screen.Guided.
func (r *reviewer) Guide() screen.Guide {
	return screen.Guide{
		FilterHint: "Names, digests, reasons, pr-*, age>30d, size>1Gi.",
		Filter: []layout.Line{
			screen.Example("shop/api:v2", "any part of a name"),
			screen.Example("commit-*", "a pattern for a tag or a stream"),
			screen.Example("9f2c41d", "a digest, found anywhere"),
			screen.Example("commit:e319", "a commit; from 7 digits, the prefix is optional"),
			screen.Example("source:acme/api", "a part of the source repository"),
			screen.Example("in use", "words of a verdict or a reason"),
			screen.Example("job/retrain", "what a workload holds"),
			screen.Example("age>30d", "also age<1h, size>1Gi, size<10Mi"),
			screen.Example("api !latest", "the first word, but not the second"),
			screen.Example("!ci- pr-*", "all that this filter would not find"),
		},
		Legend: []layout.Line{
			screen.Mark(layout.Danger.Of("DELETE"), "deleted when you confirm the plan"),
			screen.Mark(layout.Plain.Of("keep"), "kept; space marks it"),
			screen.Mark(layout.Good.Of("in use"), "kept and locked, as is a pinned row"),
			screen.Mark(layout.Caution.Of(content.Idle), "in use, by workloads that run nothing now"),
			screen.Mark(layout.Accent.Of("mentioned"), "referenced by a custom resource; kept unless you mark it"),
			screen.Mark(layout.Plain.Of("*"), "you changed it"),
			screen.Mark(layout.Plain.Of("FREES"), "bytes that only this row holds; dim if it is kept"),
			screen.Mark(layout.Meter.Of("██░░░"), "bytes that are deleted, and kept"),
			screen.Mark(layout.Faint.Of(sharedName), "layers of several rows, counted once"),
		},
	}
}
