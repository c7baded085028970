package jinja

import (
	"strconv"
	"strings"
)

// Text is Python's str of v. It reads every element of a container.
func (e *Evaluator) Text(v Value) (_ string, err error) {
	defer catch(&err)
	return e.text(v), nil
}

func (e *Evaluator) text(v Value) string {
	switch v.(type) {
	case *List, *Dict:
		return e.repr(v, 0)
	}
	s := scalarText(v)
	e.spend(len(s))
	return s
}

func (e *Evaluator) repr(v Value, depth int) string {
	if depth > maxNesting {
		panic(tooDeep())
	}
	brackets, entries := entriesOf(v)
	if brackets == "" {
		e.spend(len(scalarText(v)))
		return quoted(v)
	}
	parts := make([]string, len(entries))
	for i, entry := range entries {
		parts[i] = entry.label + e.repr(must(entry.value.Get()), depth+1)
		e.spend(len(parts[i]))
	}
	return brackets[:1] + strings.Join(parts, ", ") + brackets[1:]
}

// Peek shows v without computing anything: of a container, only the elements that were read.
func Peek(v Value) string {
	if brackets, _ := entriesOf(v); brackets == "" {
		if v == (Null{}) {
			return ""
		}
		return scalarText(v)
	}
	room := 20
	return peek(v, &room)
}

// peek shows at most *room elements, since containers may share or contain each other.
func peek(v Value, room *int) string {
	brackets, entries := entriesOf(v)
	if brackets == "" {
		return quoted(v)
	}
	var parts []string
	for _, entry := range entries {
		if entry.value.value != nil && *room > 0 {
			*room--
			parts = append(parts, entry.label+peek(entry.value.value, room))
		}
	}
	if len(parts) < len(entries) {
		parts = append(parts, "…")
	}
	return brackets[:1] + strings.Join(parts, ", ") + brackets[1:]
}

type entry struct {
	label string
	value *Lazy
}

// entriesOf gives no brackets for a scalar.
func entriesOf(v Value) (brackets string, entries []entry) {
	switch v := v.(type) {
	case *List:
		for _, item := range v.Items {
			entries = append(entries, entry{"", item})
		}
		return "[]", entries
	case *Dict:
		for _, key := range v.keys {
			entries = append(entries, entry{quoted(key) + ": ", v.get(key)})
		}
		return "{}", entries
	}
	return "", nil
}

// quoted is Python's repr of a scalar.
func quoted(v Value) string {
	text, ok := v.(Text)
	if !ok {
		return scalarText(v)
	}
	s := strconv.Quote(string(text))
	if strings.Contains(s, "'") && !strings.Contains(string(text), `"`) {
		return s
	}
	return "'" + strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`).Replace(s[1:len(s)-1]) + "'"
}
