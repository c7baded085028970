package input

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// read returns each document of text as "line json".
func read(text string, options Options) ([]string, error) {
	file, err := FromBytes("f.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	var docs []string
	for doc, err := range file.Documents(options) {
		if err != nil {
			return docs, err
		}
		docs = append(docs, fmt.Sprintf("%d %s", doc.Line, appendJSON(nil, doc.Node(), appendScalar)))
	}
	return docs, nil
}

func TestDocuments(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"nothing":          {"", nil},
		"empty documents":  {"---\n# only a comment\n---\na: 1\n---\nnull\n--- # note\nb: 2\n...\n", []string{`4 {"a":1}`, `8 {"b":2}`}},
		"directive":        {"%YAML 1.2\n---\na: 1\n...\n%YAML 1.1\n---\nb: 2", []string{`3 {"a":1}`, `7 {"b":2}`}},
		"dashes in text":   {"a: |\n  ---\n---x: 1\n", []string{`1 {"a":"---\n","---x":1}`}},
		"joined JSON":      {"{\"a\":1}{\"b\":\n2}\n\n[3] null", []string{`1 {"a":1}`, `1 {"b":2}`, `4 [3]`}},
		"JSON among YAML":  {"a: 1\n---\n# note\n{\"b\": \"x\\/y \\ud83d\\ude00\"}\n", []string{`1 {"a":1}`, `4 {"b":"x/y 😀"}`}},
		"JSON with extras": {"// top\n{\"a\": \"//,]\", // one\n/* two\n*/ \"b\": [1,], # three\n}", []string{`2 {"a":"//,]","b":[1]}`}},
		"flow YAML":        {"{a: [b, c]}", []string{`1 {"a":["b","c"]}`}},
		"scalars": {
			"[1.10, 0x10, 1_000, .5, .inf, yes, 'yes', ~, 2026-01-02, !!str 1]",
			[]string{`1 [1.10,16,1000,0.5,".inf",true,"yes",null,"2026-01-02","1"]`},
		},
		"aliases and merges": {
			"a: &a {x: 1, y: 1}\nb: &b {x: 2, z: 2}\nc: {<<: [*a, *b], y: 3}\nd: *a\n",
			[]string{`1 {"a":{"x":1,"y":1},"b":{"x":2,"z":2},"c":{"z":2,"x":1,"y":3},"d":{"x":1,"y":1}}`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(c.text, Options{})
			if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
				t.Errorf("error %v, and (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	for name, c := range map[string]struct{ text, want string }{
		"duplicate in YAML": {"a: 1\n---\nb: 1\nb: 2\n", `f.yaml, line 4: duplicate key "b"`},
		"duplicate in JSON": {"\n{\"b\": 1,\n\"b\": 2}", `f.yaml, line 3: duplicate key "b"`},
		"tab":               {"---\n---\na:\n\tb: 1\n", "line 4: not valid YAML"},
		"code fence":        {"```yaml\na: 1\n```\n", "line 1: not valid YAML"},
		"no-break space":    {"a:\u00a01\nb: 2\n", "plain spaces"},
		"lost comma":        {"{\"a\": [1\n2]}", "line 2: not valid JSON"},
		"cut short":         {"{\"a\": [\n1,", "line 2: the JSON is cut short"},
		"alias bomb":        {bomb, "aliases make the document"},
		"alias loop":        {"a: &a\n  b: *a\n", "line 2: the alias *a is inside"},
		"deep YAML":         {strings.Repeat("- ", 2000) + "x", "levels deep"},
		"deep brackets":     {strings.Repeat("[", 100000), "max depth"},
		"template":          {"a: 1\nimage: {{ image }}\n", "line 2: a key must be plain text"},
		"binary":            {"a: 1\n" + strings.Repeat("b", 40) + "\x00", "line 2: not text"},
		"gzip":              {"\x1f\x8b\x08\x00", "unpack it first"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := read(c.text, Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestAllowedDuplicatesKeepTheLast(t *testing.T) {
	for _, text := range []string{"a: 1\nb: 2\na: 3\n", `{"a": 1, "b": 2, "a": 3}`} {
		got, err := read(text, Options{AllowDuplicateKeys: true})
		if diff := cmp.Diff([]string{`1 {"b":2,"a":3}`}, got); err != nil || diff != "" {
			t.Errorf("%q: error %v, and (-want +got):\n%s", text, err, diff)
		}
	}
}

func TestANameStaysText(t *testing.T) {
	doc, err := (&File{Text: []byte("{name: no, namespace: 010, claimName: ~, hostNetwork: no}")}).Document(Options{})
	if want := `{"name":"no","namespace":"010","claimName":null,"hostNetwork":false}`; err != nil || string(doc.JSON()) != want {
		t.Errorf("got %s, %v, want %s", doc.JSON(), err, want)
	}
}
