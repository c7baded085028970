package harbor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/repos"
	"github.com/prune-review/prune-review/model"
)

const pageSize = 100

type item interface{ key() string }

type repository struct{ Name string }

func (r repository) key() string { return r.Name }

type artifact struct {
	Digest   model.Digest
	PushTime time.Time `json:"push_time"`
	Tags     []struct {
		Name      string
		PushTime  time.Time `json:"push_time"`
		Immutable bool
	}
}

func (a artifact) key() string { return a.Digest.String() }

var errChanged = &model.TransientError{Err: errors.New("the pages of a list from Harbor do not add up: it changed meanwhile, or a proxy drops the query of a request")}

// list reads every page. Pages go by position, so a change between two of them could hide an item.
func list[Item item](ctx context.Context, a *Adapter, path, query string) (all []Item, err error) {
	seen, firstTotal := map[string]bool{}, 0
	for page := 1; ; page++ {
		reply, err := a.call(ctx, http.MethodGet, fmt.Sprintf("%s?page=%d&page_size=%d%s", path, page, pageSize, query))
		if err != nil {
			return nil, err
		}
		if reply.Status != http.StatusOK {
			return nil, a.Failure(reply)
		}
		var items []Item
		if err := reply.Decode(&items); err != nil {
			return nil, err
		}
		total, _ := strconv.Atoi(reply.Header.Get("X-Total-Count")) // a count of zero may be left out
		if page == 1 {
			firstTotal = total
		}
		for _, listed := range items {
			seen[listed.key()] = true
		}
		all = append(all, items...)
		if total != firstTotal || len(seen) != len(all) || len(all) > total || len(items) == 0 && len(all) < total {
			return nil, errChanged
		}
		if len(all) == total {
			return all, nil
		}
	}
}

// Repositories implements repos.Adapter. The catalog is only for Harbor's administrators.
func (a *Adapter) Repositories(ctx context.Context, prefix string) (names []model.StreamName, err error) {
	path := "/repositories"
	if project, _, _ := strings.Cut(prefix, "/"); project != "" {
		path = "/projects/" + project + path
	}
	listed, err := list[repository](ctx, a, path, "")
	for _, r := range listed {
		name, err := model.ParseRepository(r.Name)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	return names, err
}

// List implements repos.Adapter. It adds the registry's own list of tags, because Harbor leaves
// signatures out of its artifacts, and shows one as untagged when it fails to look up its tags.
func (a *Adapter) List(ctx context.Context, name model.StreamName) (repos.Listing, error) {
	plain, err := a.Client.List(ctx, name)
	if err != nil {
		return repos.Listing{}, err
	}
	artifacts, err := list[artifact](ctx, a, artifactsPath(name), "&with_tag=true&with_immutable_status=true")
	if errors.Is(err, model.ErrForbidden) {
		err = fmt.Errorf("%w; a robot account needs the permission List Artifact", err)
	}
	if err != nil {
		return repos.Listing{}, err
	}
	listing, named := repos.Listing{}, map[string]bool{}
	for _, artifact := range artifacts {
		if artifact.Digest.IsZero() {
			return repos.Listing{}, errors.New("the registry lists an artifact with no digest")
		}
		listing.Manifests = append(listing.Manifests, model.Revision{Digest: artifact.Digest, Created: artifact.PushTime})
		for _, tag := range artifact.Tags {
			if !model.IsTag(tag.Name) {
				return repos.Listing{}, fmt.Errorf("the registry lists %.200q, which is no tag", tag.Name)
			}
			if named[tag.Name] {
				return repos.Listing{}, errChanged
			}
			named[tag.Name] = true
			listing.Tags = append(listing.Tags, repos.Tag{Name: tag.Name, Digest: artifact.Digest, Pushed: tag.PushTime, Immutable: tag.Immutable})
		}
	}
	for _, tag := range plain.Tags {
		if !named[tag.Name] {
			listing.Tags = append(listing.Tags, tag)
		}
	}
	return listing, nil
}
