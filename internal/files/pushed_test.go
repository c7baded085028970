package files

import (
	"fmt"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

func TestParsePushed(t *testing.T) {
	digest := model.DigestOf(nil).String()
	tests := []struct{ name, text, want string }{
		{"a list", "# the build\na.example/api:1.10 # new\n\n db@" + digest + "\n", "[a.example/api:1.10 db@" + digest + "]"},
		{"a list that starts with an IPv6 host", "[::1]:5000/api:1\n", "[[::1]:5000/api:1]"},
		{"an SBOM", "---\nimages:\n- {image: api:1, digest: '" + digest + "', size: 3}\nversions: {}\n", "[api:1@" + digest + "]"},
		{"an SBOM in JSON", `{"images": [{"image": "api:1"}]}`, "[api:1]"},
		{"a YAML list", "- api:1\n- image: db:2\n", "[api:1 db:2]"},
		{"several documents", "images: [api:1]\n---\nimages: [db:2]\n", "[api:1 db:2]"},
		{"nothing", "# none\n", "pushed: it lists no image"},
		{"an empty SBOM", "images: []\n", "pushed: it lists no image"},
		{"a bad line", "api:1\nREPOSITORY TAG\n", `pushed, line 2: "REPOSITORY TAG": not an image name`},
		{"a digest alone", digest, "pushed, line 1: \"" + digest + `" has no image name`},
		{"another file", "kind: Pod\n", "pushed, line 1: expected one reference a line"},
		{"an entry with no image", "images:\n- name: api:1\n", "pushed, line 2: this entry"},
		{"a bad digest", "images:\n- {image: api:1, digest: abc}\n", `pushed, line 2: "abc" is not a digest`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			refs, err := ParsePushed(&input.File{Name: "pushed", Text: []byte(test.text)})
			got := fmt.Sprint(refs)
			if err != nil {
				got = err.Error()
			}
			if !strings.HasPrefix(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func FuzzParsePushed(f *testing.F) {
	f.Add("a.example/api:1\n# comment\n")
	f.Add("images:\n- {image: api:1, digest: 'sha256:00'}\n- db:2\n")
	f.Fuzz(func(t *testing.T, text string) {
		refs, err := ParsePushed(&input.File{Text: []byte(text)})
		if err != nil {
			return
		}
		for _, ref := range refs {
			if again, err := model.ParseImageRef(ref.String()); err != nil || again != ref {
				t.Fatalf("%v reads back as %v, %v", ref, again, err)
			}
		}
	})
}
