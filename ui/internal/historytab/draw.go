package historytab

import (
	"slices"
	"time"

	"github.com/prune-review/prune-review/internal/history"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// writeStored draws what was stored before each of the last runs, and now.
func writeStored(s *layout.Block, runs []history.Run, now int64) {
	sizes := []int64{now}
	for _, run := range runs {
		if run.Plan.StoredBytes > 0 && len(sizes) < min(60, s.Width-46) {
			sizes = append(sizes, run.Plan.StoredBytes)
		}
	}
	if len(sizes) < 2 {
		return
	}
	slices.Reverse(sizes)
	s.Lines = append(s.Lines, layout.Line{
		layout.Gap(2), layout.Faint.Of("Stored  "), layout.Accent.Of(sparkline(sizes)),
		layout.Plain.Of("   " + text.Size(sizes[0]) + " → " + text.Size(now) + " now"),
	}, nil)
}

// sparkline has its base at zero, so that a small change looks small.
func sparkline(values []int64) string {
	levels, highest := []rune("▁▂▃▄▅▆▇█"), float64(max(1, slices.Max(values)))
	line := make([]rune, len(values))
	for i, value := range values {
		line[i] = levels[int(float64(max(0, value))/highest*float64(len(levels)-1)+0.5)]
	}
	return string(line)
}

func actionSpan(action history.Action) layout.Span {
	if action == history.Deleted {
		return layout.Danger.Of(string(action))
	}
	return layout.Plain.Of(string(action))
}

func noteSpan(run history.Run, now time.Time) layout.Span {
	if !run.Success {
		return layout.Danger.Of(run.Note(now))
	}
	return layout.Faint.Of(run.Note(now))
}

func field(s *layout.Block, label, value string) {
	s.Hanging(layout.Line{layout.Gap(layout.Margin), layout.Faint.Of(label).Fit(9, false)}, layout.Plain, value)
}

func writeRun(s *layout.Block, run history.Run, now time.Time) {
	field(s, "When", run.Started.In(now.Location()).Format("2 Jan 2006 15:04 MST")+", "+text.Age(now.Sub(run.Started))+" ago")
	field(s, "Who", run.Who())
}
