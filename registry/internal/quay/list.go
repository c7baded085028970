package quay

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

// period is the time for which a tag named one manifest.
type period struct {
	Name      string
	Digest    model.Digest `json:"manifest_digest"`
	Start     int64        `json:"start_ts"`
	Immutable bool
}

func (p period) started() time.Time {
	if p.Start <= 0 {
		return time.Time{}
	}
	return time.Unix(p.Start, 0).UTC()
}

// periods reads every page of a repository's history, newest first.
func (a *Adapter) periods(ctx context.Context, repository model.StreamName, onlyActive bool) (all []period, err error) {
	seen := map[period]bool{}
	for number := 1; ; number++ {
		reply, err := a.callTags(ctx, http.MethodGet, repository, fmt.Sprintf("?limit=100&page=%d&onlyActiveTags=%t", number, onlyActive))
		if err != nil {
			return nil, err
		}
		if reply.Status != http.StatusOK {
			return nil, a.Failure(reply)
		}
		var page struct {
			Tags []period
			More bool `json:"has_additional"`
		}
		if err := reply.Decode(&page); err != nil {
			return nil, err
		}
		before := len(all)
		for _, p := range page.Tags {
			if !model.IsTag(p.Name) {
				return nil, fmt.Errorf("the registry lists %.200q, which is no tag", p.Name)
			}
			if !seen[p] {
				seen[p], all = true, append(all, p)
			}
		}
		if !page.More {
			return all, nil
		}
		if len(all) == before {
			return nil, errors.New("the pages of a list from Quay go round in a loop: check any proxy before the registry, which may drop the query of a request")
		}
	}
}

// List implements repos.Adapter.
func (a *Adapter) List(ctx context.Context, repository model.StreamName) (listing repos.Listing, err error) {
	if a.token == "" {
		return a.Client.List(ctx, repository)
	}
	listing.Tags, err = a.tagsWithHistory(ctx, repository)
	return listing, err
}

// tagsWithHistory asks Quay which tags are active, since an end may be an expiry, and our clock is not Quay's.
func (a *Adapter) tagsWithHistory(ctx context.Context, repository model.StreamName) (tags []repos.Tag, err error) {
	active, err := a.periods(ctx, repository, true)
	if err != nil {
		return nil, err
	}
	positions, served := map[string]int{}, map[model.Digest]bool{}
	for _, p := range active {
		if _, repeated := positions[p.Name]; !repeated {
			positions[p.Name], served[p.Digest] = len(tags), true
			tags = append(tags, repos.Tag{Name: p.Name, Digest: p.Digest, Pushed: p.started(), Immutable: p.Immutable})
		}
	}
	history, err := a.periods(ctx, repository, false)
	for _, p := range history {
		// A manifest with no tag left is in the time machine, where it can be neither pulled nor deleted.
		if i, ok := positions[p.Name]; ok && served[p.Digest] && p.Digest != tags[i].Digest {
			tags[i].Earlier = append(tags[i].Earlier, model.Revision{Digest: p.Digest, Created: p.started()})
		}
	}
	return tags, err
}
