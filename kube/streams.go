package kube

import (
	"context"

	"github.com/prune-review/prune-review/kube/internal/streams"
	"github.com/prune-review/prune-review/model"
)

// GetStream reads a stream's whole document, from which a write can start.
func (c *Client) GetStream(ctx context.Context, name model.StreamName) (model.StreamCopy, error) {
	return streams.Get(ctx, c.api, name)
}

// UpdateStatus makes status.tags list exactly the revisions of want, in one
// attempt. Whatever stays is sent back as the server gave it. A tag's entry
// goes only when it loses its last item: one that holds just the condition of a
// failed import keeps the cluster from importing again.
func (c *Client) UpdateStatus(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	return streams.UpdateStatus(ctx, c.api, from, want)
}

// UpdateSpec makes spec.tags hold exactly the tags of want that have a Spec, in
// one attempt. A tag that the spec lacks is made from its Spec.Document. If it
// has a revision, that stays its newest: the cluster does not import it again,
// and an entry that would copy another image over it is left out.
func (c *Client) UpdateSpec(ctx context.Context, from model.StreamCopy, want []model.Tag) (model.StreamCopy, error) {
	return streams.UpdateSpec(ctx, c.api, from, want)
}
