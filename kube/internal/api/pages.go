package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// Larger pages cost memory and smaller ones time. The first is short, in
	// case the objects are huge. The rest are sized in bytes, and are large only
	// once a list has proved to be long.
	firstPageItems  = 100
	maxPageItems    = 500
	maxMetadataPage = 4000
	smallPageBytes  = 1 << 20
	largePageBytes  = 3 << 20
	longListBytes   = 16 << 20
	maxListRestarts = 3
	shrinkFactor    = 16

	metadataOnly = ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
)

// Query says what to list. An empty namespace means all.
type Query struct {
	Resource                     Resource
	Namespace                    string
	LabelSelector, FieldSelector string
	// MetadataOnly asks for objects without their bodies. A server may ignore it.
	MetadataOnly bool
	protobuf     bool
}

// pageInfo is what the reader of a page learnt about the list.
type pageInfo struct {
	items int
	next  string // the continue token
}

// pageReader takes one page, whose bytes last only for the call. When first is
// set it must forget all earlier pages: a list whose token expires starts again.
type pageReader func(page Reply, first bool) (pageInfo, error)

func (q Query) request(next string, p *pager) Request {
	r := Request{Path: q.Resource.Path(q.Namespace, ""), Query: url.Values{}, into: p.buffer, Accept: JSON}
	for name, value := range map[string]string{
		"limit": strconv.Itoa(p.limit), "continue": next, "labelSelector": q.LabelSelector, "fieldSelector": q.FieldSelector,
	} {
		if value != "" {
			r.Query.Set(name, value)
		}
	}
	form := ""
	if q.MetadataOnly {
		form = metadataOnly
		r.Accept = JSON + form + "," + r.Accept
	}
	if q.protobuf {
		r.Accept = Protobuf + form + "," + r.Accept
	}
	return r
}

// pager sizes the pages of one list, which all use one buffer.
type pager struct {
	limit, maxLimit int
	bytesRead       int
	buffer          *bytes.Buffer
}

func (q Query) pager() *pager {
	p := &pager{limit: firstPageItems, maxLimit: maxPageItems, buffer: new(bytes.Buffer)}
	if q.MetadataOnly {
		p.maxLimit = maxMetadataPage
	}
	return p
}

// resize prepares for the page after one with so many items and bytes.
func (p *pager) resize(items, size int) {
	target := smallPageBytes
	p.bytesRead += size
	if p.bytesRead > longListBytes {
		target = largePageBytes
	}
	itemBytes := 1 + size/max(1, items)
	p.limit = min(p.maxLimit, 1+target/itemBytes)
	// Left to itself the buffer would double, and leave as much again behind.
	if expected := p.limit * itemBytes; p.buffer.Cap() < expected {
		p.buffer = bytes.NewBuffer(make([]byte, 0, expected+expected/4))
	}
}

// shrink prepares to ask again for a page that was too large, and reports whether it can be smaller.
func (p *pager) shrink() bool {
	was := p.limit
	p.limit = max(1, p.limit/shrinkFactor)
	return p.limit < was
}

// listPages reads one consistent list, page by page.
func (c *Client) listPages(ctx context.Context, q Query, take pageReader) error {
	next, pages := "", q.pager()
	for restarts := 0; ; {
		page, err := c.Read(ctx, q.request(next, pages))
		if errors.Is(err, errExpired) && restarts < maxListRestarts {
			next, restarts = "", restarts+1
			continue
		}
		if errors.Is(err, errReplyTooLarge) && pages.shrink() {
			continue
		}
		if err != nil {
			return err
		}
		info, err := take(page, next == "")
		switch {
		case err != nil, info.next == "":
			return err
		case info.next == next:
			return errors.New("the server keeps sending the same page")
		}
		next = info.next
		pages.resize(info.items, len(page.Body))
	}
}

// ListJSON returns whole objects. Those of built-in kinds lack apiVersion and kind.
func (c *Client) ListJSON(ctx context.Context, q Query) ([]json.RawMessage, error) {
	var all []json.RawMessage
	err := c.listPages(ctx, q, func(page Reply, first bool) (pageInfo, error) {
		var list struct {
			Metadata *metav1.ListMeta
			Items    []json.RawMessage
		}
		if err := json.Unmarshal(page.Body, &list); err != nil {
			return pageInfo{}, fmt.Errorf("cannot decode the list: %w", err)
		}
		if list.Metadata == nil {
			return pageInfo{}, errors.New("the reply is not a list")
		}
		if first {
			all = nil
		}
		all = append(all, list.Items...)
		return pageInfo{items: len(list.Items), next: list.Metadata.Continue}, nil
	})
	return all, err
}
