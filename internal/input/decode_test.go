package input

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type part struct {
	Name string `json:"name"`
}

type settings struct {
	Name   string            `json:"name"`
	Size   *int              `json:"size"`
	Active bool              `json:"active"`
	Since  time.Time         `json:"since"`
	Word   word              `json:"word"`
	Labels map[string]string `json:"labels"`
	Parts  []part            `json:"parts"`
}

type word string

func (w *word) UnmarshalText(text []byte) error {
	if *w = word(text); strings.Contains(string(text), " ") {
		return errors.New("it has a space")
	}
	return nil
}

func decode(d Document, target any) error { return d.Decode(target, "name") }

func fill(text string, with func(Document, any) error) (got settings, err error) {
	doc, err := (&File{Name: "f", Text: []byte(text)}).Document(Options{})
	if err == nil {
		err = with(doc, &got)
	}
	return got, err
}

func TestDecode(t *testing.T) {
	want := settings{Name: "😀/\u009b", Size: new(4), Active: true, Word: "1.10", Labels: map[string]string{"on": "no"}, Parts: []part{{""}}}
	for _, text := range []string{
		"%YAML 1.2\n---\n---\nname: \"😀/\\x9b\"\nsize: 4\nactive: yes\nword: 1.10\nlabels: {on: no}\nparts:\n- name:\n",
		"// top\n{\n\t\"name\":\"\\ud83d\\ude00\\/\u009b\", /* a */\n\t" + `"size":4.0, "active": true, "word": 1.10, "labels": {"on": "no"}, "parts": [{"name": null},]}`,
	} {
		got, err := fill(text, decode)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("error %v, and (-want +got):\n%s", err, diff)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"parts:\n- nmae: a":      "f, line 2: parts[0].nmae: unknown key",
		"---\n---\nword: a b":    "f, line 3: word: it has a space",
		"size: 1.5":              "line 1: size: \"1.5\" is not a whole number",
		"\nsize:":                "line 2: size has no value",
		"parts:\n-":              "line 2: an item of parts has no value",
		"name: !a":               "line 1: YAML takes !a for a type",
		"word: [a]":              "line 1: word: expected one value",
		"\n{\n\"size\":\n[1]\n}": "line 3: size: [\"1\"] is not a whole number",
	} {
		if _, err := fill(text, decode); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestUnmarshal(t *testing.T) {
	want := settings{
		Name: "1.10", Size: new(4), Active: true, Since: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC),
		Labels: map[string]string{"on": "no", "old": "010"}, Parts: []part{{""}},
	}
	for _, text := range []string{
		"name: 1.10\nsize: 4\nactive: yes\nsince: 2027-01-02 03:04:05Z\nlabels: {on: no, old: 010}\nparts:\n- name:\n",
		`{"size": 4, "active": true, "labels": {"on": "no", "old": "010"}, "parts": [{"name": null}], "name": 1.10, "since": "2027-01-02T04:04:05+0100"}`,
	} {
		got, err := fill(text, Document.Unmarshal)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("error %v, and (-want +got):\n%s", err, diff)
		}
	}
}

func TestUnmarshalRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"parts:\n- {}\n- nmae: a": "f, line 3: parts[1].nmae: unknown key",
		"size: 1.5":               "line 1: size: ",
		"active: maybe":           "neither true nor false",
		"since: 2027-01-02":       "not a time",
		"name: [a]":               "line 1: name: expected one value",
		"parts: [a]":              "line 1: parts[0]: expected keys with values",
		"{\n\"size\":\n[1]\n}":    "line 2: size: ",
	} {
		if _, err := fill(text, Document.Unmarshal); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
