package extract

import (
	"bytes"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// emission is what makes a search's hit a repeat of an earlier one.
type emission struct {
	text, namespace string
	strength        model.Strength
}

func (c cursor) emit(v wire.Value, text string, form model.Form) {
	if form == model.Found || form == model.PullSpec {
		key := emission{text, c.namespace, c.strength}
		if form == model.Found && c.emitted[key] {
			return
		}
		c.emitted[key] = true
	}
	if c.strength == model.Mentioned && strings.Contains(text, "@") {
		c.mentions++
	}
	c.scratch = append(c.scratch[:0], text...)
	text = c.strings.of(c.scratch)
	c.scratch = v.AppendPath(append(c.scratch[:0], c.prefix...))
	c.References = append(c.References, model.Reference{
		User: c.user, Field: c.strings.of(c.scratch), Text: text, Namespace: c.namespace,
		Form: form, Strength: c.strength, Stock: c.stock && form != model.Found,
	})
}

// filled returns a string that is not blank. An image stays blank until its trigger fires.
func filled(v wire.Value) (string, bool) {
	if !v.IsText() || len(bytes.TrimSpace(v.Bytes())) == 0 {
		return "", false
	}
	return v.String(), true
}

// named reads a field whose whole text is a reference of some form.
func named(form model.Form) reader {
	return func(c cursor, v wire.Value) {
		if text, ok := filled(v); ok {
			c.markKnown(v)
			c.emitWhole(v, text, form)
		}
	}
}

var (
	pullSpec = named(model.PullSpec)
	imageID  = named(model.ImageID)
)

func (c cursor) emitWhole(v wire.Value, text string, form model.Form) {
	if c.literal {
		c.emit(v, text, form)
		return
	}
	texts := c.expand(text)
	for _, text := range texts {
		switch {
		case hasPlaceholder(text):
			c.emitHits(v, text)
		case len(texts) > 1 && form == model.PullSpec:
			c.emitGuess(v, text) // not every pairing of values will be pulled
		default:
			c.emit(v, text, form)
		}
	}
}

// emitGuess takes text for a reference if it parses, and else searches it.
func (c cursor) emitGuess(v wire.Value, text string) {
	if _, err := model.ParseImageRef(text); err != nil {
		c.emitHits(v, text)
		return
	}
	c.emit(v, text, model.Found)
}

func (c cursor) emitHits(v wire.Value, text string) {
	for hit := range model.FindImageRefs(text) {
		// A scanner's report is full of package:version.
		if c.strength != model.Record || strings.Contains(hit.Path, "/") || !hit.Digest.IsZero() {
			c.emit(v, hit.String(), model.Found)
		}
	}
}

// found reads a string that may have references anywhere in it, or a list of them.
func found(c cursor, v wire.Value) {
	if v.IsArray() {
		c.readChildren(v, found)
	}
	if !v.IsText() || !mayNameImage(v.Bytes()) {
		return
	}
	c.markKnown(v)
	text := v.String()
	if !hasPlaceholder(text) || c.strength == model.Record {
		c.emitHits(v, text)
		return
	}
	// No reference spans a space, and a word has few placeholders to combine.
	for word := range strings.FieldsSeq(tightenPlaceholders(text)) {
		for _, expanded := range c.expand(word) {
			c.emitHits(v, expanded)
		}
	}
}

// mayNameImage rules out most strings before they are copied.
func mayNameImage(text []byte) bool {
	const length = len("2006-01-02T15:04:05Z")
	if len(text) == length && text[4] == '-' && text[10] == 'T' && text[13] == ':' && text[16] == ':' {
		return false // its minutes and seconds would pass for name:tag
	}
	return bytes.IndexByte(text, ':') >= 0 || bytes.IndexByte(text, '/') >= 0 || bytes.IndexByte(text, '$') >= 0 || bytes.IndexByte(text, '{') >= 0
}

// likely reads a field that usually holds a pull spec, which may be a bare name.
func likely(c cursor, v wire.Value) {
	text, ok := filled(v)
	if !ok {
		return
	}
	c.markKnown(v)
	for _, expanded := range c.expand(strings.TrimSpace(text)) {
		c.emitGuess(v, expanded)
	}
}

// objectReference reads {kind, namespace, name}. With no kind it names a tag,
// as the API's default has it.
func objectReference(c cursor, v wire.Value) {
	if namespace, ok := filled(v.Get("namespace")); ok {
		c.namespace = c.soleValue(namespace)
	}
	name := v.Get("name")
	switch kind := v.Get("kind"); {
	case kind.Is(string(model.FromDockerImage)):
		pullSpec(c, name)
	case kind.Is(string(model.FromStreamImage)):
		named(model.StreamImage)(c, name)
	case kind.Is(string(model.FromStreamTag)):
		named(model.StreamTag)(c, name)
	case kind.Is("ImageStream"):
		c.stock = false
		named(model.EveryTag)(c, name)
	default:
		c.stock = false
		named(model.StreamTag)(c, name)
	}
}
