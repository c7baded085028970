package sandbox

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

const (
	jsonType      = runtime.ContentTypeJSON
	protobufType  = runtime.ContentTypeProtobuf
	protobufMagic = "k8s\x00"
	partialKind   = "PartialObjectMetadata"
)

// encoder writes the objects of one resource in the form that a request asked for.
type encoder struct {
	resource resource
	protobuf bool
	partial  bool // metadata only
}

// negotiate picks the first form in the Accept header that the resource has.
func (s *Server) negotiate(r Request, res resource) (encoder, error) {
	accept := r.Header.Get("Accept")
	if accept == "" {
		return encoder{resource: res}, nil
	}
	wantedPartial := partialKind
	if r.Access.Verb == "list" {
		wantedPartial += "List"
	}
	for offer := range strings.SplitSeq(accept, ",") {
		mediaType, params, err := mime.ParseMediaType(offer)
		enc := encoder{resource: res, protobuf: mediaType == protobufType, partial: params["as"] == wantedPartial}
		switch {
		case err != nil, params["as"] != "" && !enc.partial:
		case mediaType == jsonType, mediaType == "*/*":
			return enc, nil
		case enc.protobuf && !s.options.JSONOnly && (enc.partial || res.empty != nil):
			return enc, nil
		}
	}
	return encoder{}, apierrors.NewGenericServerResponse(http.StatusNotAcceptable, r.Access.Verb, res.groupResource(), "", "", 0, false)
}

func (enc encoder) contentType() string {
	if enc.protobuf {
		return protobufType
	}
	return jsonType
}

func (enc encoder) typeMeta(suffix string) runtime.TypeMeta {
	if enc.partial {
		return runtime.TypeMeta{APIVersion: "meta.k8s.io/v1", Kind: partialKind + suffix}
	}
	return runtime.TypeMeta{APIVersion: enc.resource.apiVersion(), Kind: enc.resource.Kind + suffix}
}

// bare returns an object without its kind.
func (enc encoder) bare(e *entry) []byte {
	switch {
	case enc.partial && enc.protobuf:
		return must((&metav1.PartialObjectMetadata{ObjectMeta: *e.meta}).Marshal())
	case enc.partial:
		return must(json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: *e.meta}))
	case enc.protobuf:
		return e.protobuf()
	}
	return e.json()
}

func (enc encoder) object(e *entry) []byte { return enc.wrap(enc.typeMeta(""), enc.bare(e)) }

func (enc encoder) wrap(kind runtime.TypeMeta, bare []byte) []byte {
	if enc.protobuf {
		return append([]byte(protobufMagic), must((&runtime.Unknown{TypeMeta: kind, Raw: bare}).Marshal())...)
	}
	return withKind(kind.APIVersion, kind.Kind, bare)
}

// list returns the pieces of a page. Most are the entries' own bytes, so a page costs no copy.
func (enc encoder) list(meta metav1.ListMeta, items []*entry) [][]byte {
	kind := enc.typeMeta("List")
	if enc.protobuf {
		return enc.protobufList(kind, meta, items)
	}
	pieces := [][]byte{enc.wrap(kind, fmt.Appendf(nil, `{"metadata":%s,"items":[`, must(json.Marshal(meta))))}
	for i, e := range items {
		if i > 0 {
			pieces = append(pieces, []byte(","))
		}
		if enc.resource.custom || enc.partial {
			pieces = append(pieces, enc.object(e))
		} else {
			pieces = append(pieces, enc.bare(e)) // items of built-in kinds do not name their kind
		}
	}
	return append(pieces, []byte("]}\n"))
}

// protobufList relies on every list having its metadata in field 1 and its items in field 2, and
// on the envelope having its type in field 1 and its content in field 2.
func (enc encoder) protobufList(kind runtime.TypeMeta, meta metav1.ListMeta, items []*entry) [][]byte {
	pieces := [][]byte{nil, protobufField(1, must(meta.Marshal()))}
	size := len(pieces[1])
	for _, e := range items {
		item := enc.bare(e)
		header := fieldHeader(2, len(item))
		pieces = append(pieces, header, item)
		size += len(header) + len(item)
	}
	pieces[0] = bytes.Join([][]byte{[]byte(protobufMagic), protobufField(1, must(kind.Marshal())), fieldHeader(2, size)}, nil)
	return append(pieces, protobufField(3, nil), protobufField(4, nil)) // the envelope's empty encoding and content type
}

func protobufField(number byte, value []byte) []byte {
	return append(fieldHeader(number, len(value)), value...)
}

func fieldHeader(number byte, size int) []byte {
	const lengthDelimited = 2
	return binary.AppendUvarint([]byte{number<<3 | lengthDelimited}, uint64(size))
}

// event returns one frame of a watch, around an encoded object.
func (enc encoder) event(kind watch.EventType, object []byte) []byte {
	if !enc.protobuf {
		return fmt.Appendf(nil, `{"type":%q,"object":%s}`+"\n", kind, object)
	}
	event := must((&metav1.WatchEvent{Type: string(kind), Object: runtime.RawExtension{Raw: object}}).Marshal())
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(event))), event...)
}

func (enc encoder) status(status metav1.Status) []byte {
	if enc.protobuf {
		return enc.wrap(runtime.TypeMeta{APIVersion: "v1", Kind: "Status"}, must(status.Marshal()))
	}
	return must(json.Marshal(statusObject(status)))
}

// decode reads the request's body, in either encoding.
func (r Request) decode(into message) error {
	enveloped, ok := bytes.CutPrefix(r.Body, []byte(protobufMagic))
	if !ok {
		return json.Unmarshal(r.Body, into)
	}
	var envelope runtime.Unknown
	if err := envelope.Unmarshal(enveloped); err != nil {
		return err
	}
	return into.Unmarshal(envelope.Raw)
}
