package ansible

import (
	"errors"
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
)

// recorded gives the value of a source's label, or "" if the source is to be predicted.
func (l *loader) recorded(source *Source) (string, error) {
	record := source.Recorded
	if record == nil || l.Predicted {
		return "", nil
	}
	labels, asked := l.labels[record.Image]
	if !asked {
		found, err := l.Images.Labels(l.ctx, record.Image)
		switch {
		case err == nil:
			labels = map[string]string{}
			for name, value := range found {
				labels[name] = strings.TrimSpace(value)
			}
		case !errors.Is(err, model.ErrNotFound):
			return "", fault.RecordUnusable.Errorf("cannot tell whether %s is built: %w", record.Image, err)
		}
		l.labels[record.Image] = labels
	}
	switch {
	case labels == nil:
		return "", nil
	case labels[record.Label] == "":
		return "", record.fault("is missing")
	case source.overridden:
		l.warn(fmt.Sprintf("--ref has no effect on %s, since %s records its commit: add --predicted", source.Name, record.Image))
	}
	return labels[record.Label], nil
}

func (r *Record) fault(problem string) error {
	return fault.RecordUnusable.Errorf("the label %s of %s %s", r.Label, r.Image, problem)
}
