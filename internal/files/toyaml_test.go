package files

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/input"
)

func TestYAMLSaysWhatJSONSays(t *testing.T) {
	pieces := []string{"a", "y", "No", "null", "~", "1", ".", "e", "0x", ":", " ", "#", "-", ",", "(", "@", "'", `"`, `\`, "\n", "\u0085", "\ufeff", "é", "😀", "\x7f", "["}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := ""
		for range random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := map[string]any{text: []any{text, []any{text, []any{}}, map[string]any{"k": map[string]any{text: true}}, map[string]any{}}}
		data, err := Marshal(want)
		fixture.Must(t, err)
		written := new(yamlEncoder).item(data)
		var got []any
		fixture.Must(t, yaml.Unmarshal(written, &got))
		fixture.Same(t, []any{want}, got)
		// This reading has YAML 1.1's booleans.
		doc, err := (&input.File{Text: written}).Document(input.Options{})
		fixture.Must(t, err)
		fixture.Must(t, json.Unmarshal(doc.JSON(), &got))
		fixture.Same(t, []any{want}, got)
	}
}
