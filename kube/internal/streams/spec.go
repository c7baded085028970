package streams

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

// UpdateSpec is kube.Client.UpdateSpec.
func UpdateSpec(ctx context.Context, c *api.Client, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	want, err := withoutOutdatedCopies(ctx, c, from.Stream, want)
	if err != nil {
		return model.StreamCopy{}, err
	}
	imports := returningImports(from.Stream, want)
	if len(imports) == 0 {
		return putSpec(ctx, c, from, want)
	}
	marked, err := markImported(ctx, c, from, imports)
	if err != nil {
		return model.StreamCopy{}, err
	}
	written, err := putSpec(ctx, c, marked, want)
	if err != nil {
		// Left in place, the mark could hold back the next import that someone asks for.
		_, _ = putGenerations(ctx, c, marked, imports)
	}
	return written, err
}

func putSpec(ctx context.Context, c *api.Client, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	document, err := withTags(from.Document, "spec", func(entries []json.RawMessage) ([]json.RawMessage, error) {
		return editSpec(entries, want)
	})
	if err != nil {
		return model.StreamCopy{}, fmt.Errorf("cannot edit the spec of %s: %w", from.Name, err)
	}
	written, err := putStream(ctx, c, from.Name, "", document)
	if errors.Is(err, model.ErrForbidden) {
		err = fault.SpecForbidden.Errorf("%w\nremoving a spec tag, or putting one back, needs `update imagestreams`, which system:image-pruner lacks", err)
	}
	return written, err
}

func editSpec(entries []json.RawMessage, want []model.Tag) ([]json.RawMessage, error) {
	wanted, present := tagsByName(want), map[string]bool{}
	edited := []json.RawMessage{}
	for _, entry := range entries {
		if name := specTagName(entry); wanted[name].Spec != nil {
			edited, present[name] = append(edited, entry), true
		}
	}
	for _, tag := range want {
		if tag.Spec == nil || present[tag.Name] {
			continue
		}
		if specTagName(tag.Spec.Document) != tag.Name {
			return nil, fmt.Errorf("there is no saved copy of the spec tag %q", tag.Name)
		}
		edited = append(edited, tag.Spec.Document)
	}
	return edited, nil
}

// specTagName returns "" for anything but a spec tag.
func specTagName(entry json.RawMessage) string {
	var tag struct{ Name string }
	if json.Unmarshal(entry, &tag) != nil {
		return ""
	}
	return tag.Name
}
