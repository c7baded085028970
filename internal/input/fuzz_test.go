package input

import (
	"encoding/json"
	"errors"
	"testing"
)

// FuzzDocuments checks that any bytes give valid JSON or an error with a place.
func FuzzDocuments(f *testing.F) {
	for _, seed := range []string{
		longList(2, ""), "a: &a {b: 1}\nc: {<<: *a}\n---\n[0x1, .5]", `{"items": [{"a": "\u00e9"}, null], /* c */ "kind": "List",} 1`, "\xff\xfea\x00",
	} {
		f.Add([]byte(seed), true)
	}
	f.Fuzz(func(t *testing.T, raw []byte, split bool) {
		file, err := FromBytes("f", raw)
		if err != nil {
			return
		}
		for doc, err := range file.Documents(Options{SplitLists: split}) {
			if err != nil {
				if placed, ok := errors.AsType[*Error](err); !ok || placed.Line < 1 {
					t.Fatalf("%v has no line", err)
				}
				return
			}
			if !json.Valid(doc.JSON()) || !json.Valid(appendJSON(nil, doc.Node(), appendScalar)) {
				t.Fatalf("%q is not JSON", doc.JSON())
			}
			_ = doc.Unmarshal(new(settings))
			if !split {
				_ = doc.Decode(new(settings))
			}
		}
	})
}
