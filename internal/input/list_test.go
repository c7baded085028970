package input

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSplitLists(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"YAML":          {"items:\n- a: 1\n-\n- a: 2\nkind: List\n---\nb: 1\n", []string{`2 {"a":1}`, `4 {"a":2}`, `7 {"b":1}`}},
		"JSON":          {"{\"items\": [\n{\"a\":1},\n\n{\"a\":2}], \"kind\": \"List\"}", []string{`2 {"a":1}`, `4 {"a":2}`}},
		"bare sequence": {"[{\"a\":1},\n{\"kind\":\"PodList\",\"items\":[{\"a\":2}]}]", []string{`1 {"a":1}`, `2 {"a":2}`}},
		"empty":         {"kind: List\nitems:\n---\n{\"kind\":\"List\",\"items\":[]}", nil},
		"no list":       {"kind: Menu\nitems: [1]\n---\nkind: AllowList\n", []string{`1 {"kind":"Menu","items":[1]}`, `4 {"kind":"AllowList"}`}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := read(c.text, Options{SplitLists: true})
			if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
				t.Errorf("error %v, and (-want +got):\n%s", err, diff)
			}
		})
	}
}

const manifest = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: api-%d
  namespace: shop
  labels: {app: api, tier: web}
spec:
  template:
    spec:
      containers:
      - name: api
        image: registry.example/shop/api:latest
        args:
        - |
          items:
          - sleep 1 &
          # not a comment
`

// longList returns a list of n manifests, whose dashes are indented so.
func longList(n int, indent string) string {
	var text strings.Builder
	text.WriteString("apiVersion: apps/v1\nitems:\n# a comment\n")
	for i := range n {
		item := strings.ReplaceAll(strings.TrimSpace(fmt.Sprintf(manifest, i)), "\n", "\n  "+indent)
		text.WriteString(indent + "- " + item + "\n")
	}
	return text.String() + "kind: DeploymentList\n"
}

func TestLongListsAreCutWithTheSameResult(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		cut  bool
	}{
		"as kubectl indents": {longList(800, ""), true},
		"indented":           {longList(800, "  "), true},
		"with an alias":      {strings.NewReplacer("name: api-0\n", "name: &first api-0\n", "name: api-799", "name: *first").Replace(longList(800, "")), false},
	} {
		t.Run(name, func(t *testing.T) {
			whole := section{text: []byte(c.text), line: 1}
			if _, batches := whole.cutLists("items"); (len(batches) > 1) != c.cut {
				t.Errorf("got %d batches", len(batches))
			}
			var want, got []string
			for _, doc := range flatten(parser{}.yaml(whole), ListType{}, 0).docs {
				want = append(want, fmt.Sprintf("%d {apps/v1 DeploymentList} %s", doc.Line, doc.JSON()))
			}
			for doc, err := range (&File{Text: whole.text}).Documents(Options{SplitLists: true}) {
				if err != nil {
					t.Fatal(err)
				}
				got = append(got, fmt.Sprintf("%d %v %s", doc.Line, doc.List, doc.JSON()))
			}
			if diff := cmp.Diff(want, got); diff != "" || len(got) != 800 {
				t.Errorf("%d items (-want +got):\n%s", len(got), diff)
			}
		})
	}
}

func TestAListThatIsCutShortIsRefused(t *testing.T) {
	for _, n := range []int{2, 800} {
		_, err := read(strings.TrimSuffix(longList(n, ""), "kind: DeploymentList\n"), Options{SplitLists: true})
		if err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Errorf("%d items: got %v", n, err)
		}
	}
}

func TestOutputsJoinedWithNoMarkerAreRefused(t *testing.T) {
	for _, text := range []string{longList(2, ""), longList(800, ""), manifest} {
		_, err := read(text+text, Options{SplitLists: true, AllowDuplicateKeys: true})
		if err == nil || !strings.Contains(err.Error(), "put a line with ---") {
			t.Errorf("%d bytes twice: got %v", len(text), err)
		}
	}
}

func BenchmarkTenThousandManifests(b *testing.B) {
	var stream strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&stream, "---\n"+manifest, i)
	}
	for name, text := range map[string]string{"documents": stream.String(), "list": longList(10_000, "")} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for doc, err := range (&File{Text: []byte(text)}).Documents(Options{SplitLists: true}) {
					if err != nil || len(doc.JSON()) == 0 {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
