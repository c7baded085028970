package input

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type Named struct {
	Name string `json:"name"`
}

type settings struct {
	Named
	Hidden string            `json:"-"`
	Size   *even             `json:"size,omitempty"`
	Active bool              `json:"active"`
	Since  time.Time         `json:"since"`
	Labels map[string]string `json:"labels"`
	Parts  []Named           `json:"parts"`
}

type even int8

func (e even) Check() error {
	if e%2 != 0 {
		return errors.New("it is odd")
	}
	return nil
}

func decode(text string) (got settings, err error) {
	doc, err := (&File{Name: "f", Text: []byte(text)}).Document(Options{})
	if err == nil {
		err = doc.Decode(&got)
	}
	return got, err
}

func TestDecode(t *testing.T) {
	want := settings{
		Named: Named{"1.10"}, Size: new(even(4)), Active: true, Since: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC),
		Labels: map[string]string{"on": "no"}, Parts: []Named{{""}},
	}
	for _, text := range []string{
		"name: 1.10\nsize: 4\nactive: yes\nsince: 2027-01-02 03:04:05Z\nlabels: {on: no}\nparts:\n- name:\n",
		`{"name": 1.10, "size": 4.0, "active": true, "since": "2027-01-02T04:04:05+0100", "labels": {"on": "no"}, "parts": [{"name": null}]}`,
	} {
		got, err := decode(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("error %v, and (-want +got):\n%s", err, diff)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"parts:\n- nmae: a":    `f, line 2: parts[0]: unknown key "nmae": did you mean "name"?`,
		"'-': a":               "the keys here are name, size, active, since, labels, parts",
		"\nsize: 3":            "line 2: size: it is odd",
		"size: 300":            "not a whole number",
		"size:":                "it has no value",
		"active: maybe":        "neither true nor false",
		"since: 2027-01-02":    "not a time",
		"name: [a]":            "expected one value, not a list",
		"parts: [a]":           `expected keys with values, not "a"`,
		"{\n\"size\":\n[1]\n}": "line 3: size: expected one value",
	} {
		if _, err := decode(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
