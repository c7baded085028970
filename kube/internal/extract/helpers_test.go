package extract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// In the cases, HEX stands for the 64 digits of a digest.
var hexDigits = strings.Repeat("ab", 32)

func toJSON(t testing.TB, document string) []byte {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(document, "HEX", hexDigits)))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decode(t testing.TB, document string, schema wire.Schema) wire.Value {
	t.Helper()
	object, err := new(wire.Tree).JSON(toJSON(t, document), schema)
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// read decodes each document as Load would, by its kind's schema.
func read(t testing.TB, origin Origin, documents ...string) Findings {
	t.Helper()
	var users Users
	for _, document := range documents {
		kind := kindOf(decode(t, document, nil))
		if err := users.Read(kind, decode(t, document, kind.Schema), origin); err != nil {
			t.Fatal(err)
		}
	}
	return users.Findings
}

// describe returns "field = text", and then whatever is not a PullSpec in use.
func describe(r model.Reference) string {
	words := []string{r.Field, "=", strings.ReplaceAll(r.Text, hexDigits, "HEX")}
	if r.Namespace != "" {
		words = append(words, "in", r.Namespace)
	}
	words = append(words,
		[]string{"", "found", "id", "tag", "image", "every-tag", "whole"}[r.Form],
		[]string{"", "mentioned", "record"}[r.Strength],
		map[bool]string{true: "stock"}[r.Stock])
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

func describeAll(references []model.Reference) []string {
	var lines []string
	for _, r := range references {
		lines = append(lines, describe(r))
	}
	slices.Sort(lines)
	return lines
}

// referenceCase gives an object's apiVersion and kind, its body, and its references, one a line.
type referenceCase struct{ name, kind, body, want string }

func object(kind, body string) string {
	apiVersion, name, _ := strings.Cut(kind, " ")
	return fmt.Sprintf("apiVersion: %s\nkind: %s\n%s", apiVersion, name, body)
}

func checkReferences(t *testing.T, cases []referenceCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			var want []string
			for line := range strings.Lines(strings.TrimSpace(c.want)) {
				want = append(want, strings.TrimSpace(line))
			}
			slices.Sort(want)
			if diff := cmp.Diff(want, describeAll(read(t, Origin{}, object(c.kind, c.body)).References)); diff != "" {
				t.Errorf("references (-want +got):\n%s", diff)
			}
		})
	}
}
