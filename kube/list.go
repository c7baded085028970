package kube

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
	// Larger pages cost memory and smaller ones time. The first is small, in
	// case the objects are huge; the rest are sized from it.
	firstPageItems  = 100
	maxPageItems    = 500
	maxMetadataPage = 4000
	pageBytes       = 3 << 20
	maxListRestarts = 3

	metadataOnly = ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
)

// listQuery says what to list. An empty namespace means all.
type listQuery struct {
	resource                     apiResource
	namespace                    string
	labelSelector, fieldSelector string
	// metadataOnly asks for objects without their bodies. A server may ignore it.
	metadataOnly bool
	protobuf     bool
	// buffer, if set, holds each page in turn.
	buffer *bytes.Buffer
}

// pageInfo is what the reader of a page learnt about the list.
type pageInfo struct {
	items int
	next  string // the continue token
}

// pageReader takes one page, whose bytes last only for the call. When first is
// set it must forget all earlier pages: a list whose token expires starts again.
type pageReader func(page apiReply, first bool) (pageInfo, error)

func (q listQuery) request(next string, limit int) apiRequest {
	r := apiRequest{path: q.resource.path(q.namespace, ""), query: url.Values{}, into: q.buffer, accept: jsonType}
	for name, value := range map[string]string{
		"limit": strconv.Itoa(limit), "continue": next, "labelSelector": q.labelSelector, "fieldSelector": q.fieldSelector,
	} {
		if value != "" {
			r.query.Set(name, value)
		}
	}
	form := ""
	if q.metadataOnly {
		form = metadataOnly
		r.accept = jsonType + form + "," + r.accept
	}
	if q.protobuf {
		r.accept = protobufType + form + "," + r.accept
	}
	return r
}

func (q listQuery) nextLimit(items, size int) int {
	most := maxPageItems
	if q.metadataOnly {
		most = maxMetadataPage
	}
	if items == 0 {
		return most
	}
	return min(most, 1+pageBytes/(1+size/items))
}

// listPages reads one consistent list, page by page.
func (c *Client) listPages(ctx context.Context, q listQuery, take pageReader) error {
	next, limit := "", firstPageItems
	for restarts := 0; ; {
		page, err := c.read(ctx, q.request(next, limit))
		if errors.Is(err, errExpired) && restarts < maxListRestarts {
			next, restarts = "", restarts+1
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
		next, limit = info.next, q.nextLimit(info.items, len(page.body))
	}
}

// listJSON returns whole objects. Those of built-in kinds lack apiVersion and kind.
func (c *Client) listJSON(ctx context.Context, q listQuery) ([]json.RawMessage, error) {
	var all []json.RawMessage
	err := c.listPages(ctx, q, func(page apiReply, first bool) (pageInfo, error) {
		var list struct {
			Metadata *metav1.ListMeta
			Items    []json.RawMessage
		}
		if err := json.Unmarshal(page.body, &list); err != nil {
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
