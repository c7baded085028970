package input

import (
	"bytes"
	"iter"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxListDepth bounds lists within lists, each of which is read once more.
const maxListDepth = 8

// ListType is the apiVersion and kind of a Kubernetes list.
type ListType struct{ APIVersion, Kind string }

// check finds a list in YAML that was cut short: kubectl writes its kind last.
func (l ListType) check(list Document) error {
	if l.APIVersion != "" && l.Kind == "" {
		return list.Errorf(`the list has no kind, so it may be cut short: save it again, or end it with "kind: List" if it is whole`)
	}
	return nil
}

// listJobs parses a section into the items of its lists, and its other documents.
func (p parser) listJobs(s section) []job {
	whole := []job{func() parsed { return flatten(p.section(s), ListType{}, 0) }}
	rest, batches := s.cutLists("items")
	if len(batches) == 0 {
		return whole
	}
	head := p.yaml(rest)
	if head.err != nil {
		return []job{func() parsed { return head }}
	}
	if len(head.docs) != 1 {
		return whole
	}
	list, _, isList := head.docs[0].asList()
	if !isList {
		return whole
	}
	if err := list.check(head.docs[0]); err != nil {
		return []job{func() parsed { return parsed{err: err} }}
	}
	var jobs []job
	for _, b := range batches {
		jobs = append(jobs, func() parsed { return flatten(p.items(b), list, 1) })
	}
	return jobs
}

// flatten puts the items of each list in its place.
func flatten(in parsed, parent ListType, depth int) parsed {
	out := parsed{err: in.err}
	for _, doc := range in.docs {
		list, items, isList := doc.asList()
		switch {
		case !isList:
			doc.List = parent
			out.docs = append(out.docs, doc)
			continue
		case depth == maxListDepth:
			return parsed{err: doc.Errorf("lists are nested more than %d levels deep", maxListDepth)}
		}
		if err := list.check(doc); err != nil {
			return parsed{err: err}
		}
		inner := flatten(parsed{docs: items.items()}, list, depth+1)
		if inner.err != nil {
			return inner
		}
		out.docs = append(out.docs, inner.docs...)
	}
	return out
}

// asList recognises a bare sequence, and a mapping with items whose kind is
// absent or ends in List.
func (d Document) asList() (list ListType, items Document, ok bool) {
	if d.isSequence() {
		return ListType{}, d, true
	}
	if d.IsJSON() && !bytes.Contains(d.json, []byte(`"items"`)) {
		return ListType{}, Document{}, false
	}
	for key, value := range d.children() {
		switch key {
		case "apiVersion":
			list.APIVersion = Text(value.Node())
		case "kind":
			list.Kind = Text(value.Node())
		case "items":
			items, ok = value, value.isSequence() || value.isNull()
		}
	}
	return list, items, ok && (list.Kind == "" || strings.HasSuffix(list.Kind, "List"))
}

func (d Document) isSequence() bool {
	if d.IsJSON() {
		return d.json[0] == '['
	}
	return d.node.Kind == yaml.SequenceNode
}

func (d Document) isNull() bool {
	if d.IsJSON() {
		return d.json[0] == 'n'
	}
	return d.node.Tag == "!!null"
}

// items returns the items of a sequence that are not null.
func (d Document) items() (items []Document) {
	for _, item := range d.children() {
		if !item.isNull() {
			items = append(items, item)
		}
	}
	return items
}

// children yields the members of a mapping, or the items of a sequence with no key.
func (d Document) children() iter.Seq2[string, Document] {
	if d.IsJSON() {
		return d.jsonChildren
	}
	return func(yield func(string, Document) bool) {
		for i := 0; i < len(d.node.Content); i++ {
			key := ""
			if d.node.Kind == yaml.MappingNode {
				key = d.node.Content[i].Value
				i++
			}
			if node := d.node.Content[i]; !yield(key, Document{File: d.File, Line: node.Line, node: node}) {
				return
			}
		}
	}
}

func (d Document) jsonChildren(yield func(string, Document) bool) {
	r := d.reader()
	for key := range r.members() {
		if !yield(key, r.value()) {
			return
		}
	}
}
