package generic

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"

	"github.com/prune-review/prune-review/model"
)

// maxPages ends a list whose every page has a new address.
const maxPages = 100_000

var nextLink = regexp.MustCompile(`<([^>]*)>[^,]*rel="?next\b`)

// Pages visits each page of a list, by its Link headers. visit returns how many
// new items the page had. A first page that is 404 is model.ErrNotFound.
func (c *Client) Pages(ctx context.Context, scope, path string, visit func(Reply) (added int, err error)) error {
	const maxIdlePages = 100 // a registry that filters by rights may send empty ones
	visited, idle := map[string]bool{}, 0
	for path != "" {
		if visited[path] || idle > maxIdlePages || len(visited) >= maxPages {
			return fmt.Errorf("the pages of a list from %s go round in a loop: check any proxy before the registry, which may drop the query of a request", c.Base.Host)
		}
		visited[path] = true
		reply, err := c.page(ctx, scope, path)
		switch {
		case err != nil:
			return err
		case reply.Status == http.StatusNotFound && len(visited) == 1:
			return &NotFoundError{Reply: reply}
		case reply.Status != http.StatusOK:
			return c.Failure(reply)
		}
		added, err := visit(reply)
		if err != nil {
			return err
		}
		idle++
		if added > 0 {
			idle = 0
		}
		if path, err = c.nextPage(path, reply); err != nil {
			return err
		}
	}
	return nil
}

// page waits out a 429, so that a long list does not have to start again.
func (c *Client) page(ctx context.Context, scope, path string) (reply Reply, err error) {
	_ = c.retry.Do(ctx, func() error {
		if reply, err = c.Do(ctx, scope, Request{Method: http.MethodGet, Path: path}); reply.Status == http.StatusTooManyRequests {
			return c.Failure(reply)
		}
		return nil
	})
	return reply, err
}

// nextPage takes only the path of a link, so that no login follows one to another host.
func (c *Client) nextPage(path string, reply Reply) (string, error) {
	links := reply.Header.Values("Link")
	for _, link := range links {
		if found := nextLink.FindStringSubmatch(link); found != nil {
			current, _ := url.Parse(path) // it has just been requested
			next, err := current.Parse(found[1])
			if err != nil {
				return "", fmt.Errorf("the registry at %s sent a link to its next page that does not parse", c.Base.Host)
			}
			return next.RequestURI(), nil
		}
	}
	return "", nil
}

// NotFoundError is a 404, and is model.ErrNotFound.
type NotFoundError struct{ Reply Reply }

func (e *NotFoundError) Error() string {
	return fmt.Sprintf("the registry at %s answered %s", e.Reply.Host, e.Reply)
}

// Is implements errors.Is.
func (*NotFoundError) Is(target error) bool { return errors.Is(target, model.ErrNotFound) }
