package policy

import (
	"fmt"
	"regexp"

	"github.com/prune-review/prune-review/model"
)

// A file may name repositories of any depth. For a cluster's streams such a name
// can match nothing, so it is refused: nobody would notice that it keeps nothing.

var streamPatternForm = regexp.MustCompile(`^[a-z0-9*?\[\]^\\-]+(/[a-z0-9._*?\[\]^\\-]+)?$`)

// Read reads a policy file for a cluster's streams. Each setting, rule and pin has its line as its source.
func Read(path string) (File, error) { return ReadFor(path, false) }

// ReadPins reads a cluster's pins file: a policy that can only keep. A file that
// is absent or empty has no pins.
func ReadPins(path string) ([]model.Pin, error) { return ReadPinsFor(path, false) }

func (f File) requireStreams() error {
	for _, rule := range f.Rules {
		for _, pattern := range rule.Streams {
			if err := checkPattern(string(pattern), streamPatternForm, streamAdvice); err != nil {
				return fmt.Errorf("%s: %w", rule.Source, err)
			}
		}
	}
	for _, pin := range f.Pins {
		if _, err := pin.Target(); err != nil {
			return fmt.Errorf("%s: %w", pin.Source, err)
		}
	}
	return nil
}
