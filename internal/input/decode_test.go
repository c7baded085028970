package input

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

type part struct {
	Name string `json:"name" yaml:"name"`
}

type settings struct {
	Name   string            `json:"name" yaml:"name"`
	Size   *int8             `json:"size" yaml:"size"`
	Active bool              `json:"active" yaml:"active"`
	Since  time.Time         `json:"since" yaml:"-"`
	Word   word              `json:"-" yaml:"word"`
	Labels map[string]string `json:"labels" yaml:"labels"`
	Parts  []part            `json:"parts" yaml:"parts"`
}

type word string

func (w *word) UnmarshalYAML(node *yaml.Node) error {
	return DecodeText(node, func(text string) error {
		if strings.Contains(text, " ") {
			return errors.New("it has a space")
		}
		*w = word(text)
		return nil
	})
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
	want := settings{Name: "😀/\u009b", Size: new(int8(4)), Active: true, Word: "1.10", Labels: map[string]string{"on": "no"}, Parts: []part{{""}}}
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
		"parts:\n- nmae: a":      "f, line 2: field nmae not found",
		"---\n---\nword: a b":    "f, line 3: it has a space",
		"size: 300":              "line 1: cannot unmarshal !!int `300`",
		"\nsize:":                "line 2: size has no value",
		"parts:\n-":              "line 2: an item of parts has no value",
		"name: !a":               "line 1: YAML takes !a for a type",
		"word: [a]":              "line 1: cannot unmarshal !!seq into string",
		"\n{\n\"size\":\n[1]\n}": "line 4: cannot unmarshal !!seq",
	} {
		if _, err := fill(text, decode); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestUnmarshal(t *testing.T) {
	want := settings{
		Name: "1.10", Size: new(int8(4)), Active: true, Since: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC),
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
		"parts:\n- {}\n- nmae: a": "f, line 3: parts/1/nmae: unknown key",
		"size: 300":               "line 1: size: ",
		"active: maybe":           "neither true nor false",
		"since: 2027-01-02":       "not a time",
		"name: [a]":               "line 1: name: expected a string",
		"parts: [a]":              "line 1: parts/0: expected a struct",
		"{\n\"size\":\n[1]\n}":    "line 3: size: ",
	} {
		if _, err := fill(text, Document.Unmarshal); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
