// Package events adds up what a deletion reports.
package events

import "github.com/prune-review/prune-review/model"

// Record adds an event to a result.
func Record(result *model.Result, event model.Event) {
	switch event.Kind {
	case model.Deleted:
		result.Counts.Add(event)
	case model.Spared:
		result.Spared = append(result.Spared, event)
	case model.Failed:
		result.Failed = append(result.Failed, event)
	case model.Warned:
		result.Warned = append(result.Warned, event)
	case model.Started, model.Ended:
	}
}
