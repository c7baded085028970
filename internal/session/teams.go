package session

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/prune-review/prune-review/internal/kubeapi"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/model"
)

// OneNamespace reports whether the session reads a single namespace.
func (s *Session) OneNamespace() bool {
	_, one := s.inventory.(OneNamespace)
	return one
}

// streamsAPI returns nil where the Inventory has no image streams to annotate.
func (s *Session) streamsAPI() kubeapi.Client {
	switch inventory := s.inventory.(type) {
	case OneNamespace:
		return inventory.Client
	case stateKeeper:
		return inventory.StateAPI()
	}
	return nil
}

// CanPinOnStream reports whether a pin may go on its stream. With a policy file, it goes there.
func (s *Session) CanPinOnStream() bool {
	return s.streamsAPI() != nil && !policy.IsFile(s.options.Inputs.Policy)
}

// PinOnStream adds a line to the keep annotation of the pin's stream.
func (s *Session) PinOnStream(ctx context.Context, pin model.Pin) error {
	target, err := pin.Target()
	if err != nil {
		return err
	}
	line := keepLine(cmp.Or(target.Digest, string(target.Tag)), pin.Reason)
	if err := appendToKeep(ctx, s.streamsAPI(), target.Stream, line); err != nil {
		return fmt.Errorf("cannot annotate %s: %w", target.Stream, err)
	}
	return nil
}

// keepLine leaves no space after a # in the reason, where it could start another entry.
func keepLine(entry, reason string) string {
	reason = strings.ReplaceAll(strings.Join(strings.Fields(reason), " "), "# ", "#")
	return strings.TrimRight(entry+" # "+reason, "# ")
}

func appendToKeep(ctx context.Context, api kubeapi.Client, stream model.StreamName, line string) error {
	path := "/apis/image.openshift.io/v1/namespaces/" + stream.Namespace + "/imagestreams/" + stream.Name
	found, err := kubeapi.Get[metav1.PartialObjectMetadata](ctx, api, path)
	if err != nil {
		return err
	}
	// The resourceVersion keeps a colleague's new entry from being overwritten.
	patch, err := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
		ResourceVersion: found.ResourceVersion,
		Annotations:     map[string]string{model.KeepAnnotation: strings.TrimSpace(strings.TrimSpace(found.Annotations[model.KeepAnnotation]) + "\n" + line)},
	}})
	if err != nil {
		return err
	}
	return kubeapi.Patch(ctx, api, path, patch)
}
