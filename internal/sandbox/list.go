package sandbox

import (
	"bufio"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
)

// listing is one consistent answer to a list, which its pages are cut from.
type listing struct {
	version int
	items   []*entry
}

// pagedLists keeps the latest listings that have a continue token. Older tokens expire.
type pagedLists struct {
	next   int
	recent [512]listing
}

func (s *Server) list(w http.ResponseWriter, r Request, enc encoder) error {
	l, id, offset, err := s.listingFor(r, enc.resource)
	if err != nil {
		return err
	}
	meta, items := metav1.ListMeta{ResourceVersion: strconv.Itoa(l.version)}, l.items[offset:]
	limit, _ := strconv.Atoi(r.Query.Get("limit"))
	if s.options.PageSize > 0 {
		limit = min(limit, s.options.PageSize)
	}
	if 0 < limit && limit < len(items) {
		if offset == 0 {
			id = s.keep(l)
		}
		meta.Continue, meta.RemainingItemCount = fmt.Sprintf("%d-%d", id, offset+limit), new(int64(len(items)-limit))
		items = items[:limit]
	}
	w.Header().Set("Content-Type", enc.contentType())
	out := bufio.NewWriterSize(w, 64<<10)
	for _, piece := range enc.list(meta, items) {
		_, _ = out.Write(piece) // a client may hang up at any time
	}
	_ = out.Flush()
	return nil
}

func (s *Server) listingFor(r Request, res resource) (l listing, id, offset int, err error) {
	token := r.Query.Get("continue")
	if token == "" {
		selected, err := selectorOf(r, res)
		if err != nil {
			return l, 0, 0, err
		}
		return s.cluster.listing(res, selected), 0, 0, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := fmt.Sscanf(token, "%d-%d", &id, &offset); err != nil || id < 0 || id >= s.lists.next {
		return l, 0, 0, apierrors.NewBadRequest("the continue token is not valid")
	}
	l = s.lists.recent[id%len(s.lists.recent)]
	if id < s.lists.next-len(s.lists.recent) || offset < 0 || offset > len(l.items) {
		return l, 0, 0, injectedError(http.StatusGone, r.Access)
	}
	return l, id, offset, nil
}

func (s *Server) keep(l listing) (id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id = s.lists.next
	s.lists.recent[id%len(s.lists.recent)] = l
	s.lists.next++
	return id
}

// listing takes the lock.
func (c *Cluster) listing(r resource, selected func(*entry) bool) listing {
	unlock := c.lock()
	l, all := listing{version: c.version}, c.table(r).list()
	if r.Kind == streamTagKind {
		all = c.streamTags(r)
	}
	unlock()
	for _, e := range all {
		if selected(e) {
			l.items = append(l.items, e)
		}
	}
	return l
}

func selectorOf(r Request, res resource) (func(*entry) bool, error) {
	byLabel, err := labels.Parse(r.Query.Get("labelSelector"))
	if err != nil {
		return nil, err
	}
	byField, err := fields.ParseSelector(r.Query.Get("fieldSelector"))
	if err != nil {
		return nil, err
	}
	return func(e *entry) bool {
		return (r.Access.Namespace == "" || e.meta.Namespace == r.Access.Namespace) &&
			byLabel.Matches(labels.Set(e.meta.Labels)) &&
			(byField.Empty() || byField.Matches(objectFields{e.unstructured(res)}))
	}, nil
}

// objectFields lets a field selector test any string of an object.
type objectFields struct{ obj *unstructured.Unstructured }

func (f objectFields) Has(path string) bool { return f.Get(path) != "" }

func (f objectFields) Get(path string) string {
	value, _, _ := unstructured.NestedString(f.obj.Object, strings.Split(path, ".")...)
	return value
}
