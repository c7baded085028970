package prune

import (
	"math/rand/v2"
	"path"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestACompiledPatternMatchesWhatItsGlobDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	join := func(parts ...string) (text string) {
		for range random.IntN(4) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	compiledMatches := 0
	for range 2000 {
		glob := join("a", "-", ".", "0", "[0-9]", "[0-9a-f]", "[A-z]", "[f-a]", "[^0-9]", "[af]", "[", "]", "*", "?", `\a`, "é")
		pattern := compileGlob(model.Glob(glob))
		for range 50 {
			name := join("a", "f", "g", "0", "9", "-", ".", "]", "/", "é")
			want, _ := path.Match(glob, name)
			if pattern.match(name) != want {
				t.Fatalf("%q on %q: want %v", glob, name, want)
			}
			if want && len(pattern.sets) > 0 {
				compiledMatches++
			}
		}
	}
	if compiledMatches < 100 {
		t.Errorf("only %d names matched a compiled pattern", compiledMatches)
	}
}
