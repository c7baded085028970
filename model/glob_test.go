package model

import (
	"math/rand/v2"
	"path"
	"testing"
)

func TestAGlobMatchesAsPathMatchDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	join := func(parts ...string) (text string) {
		for range random.IntN(4) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	matches := 0
	for range 50000 {
		pattern := join("a", "1", "-", "/", "é", "*", "?", "[0-9]", "[0-9a-f]", "[^0-9]", "[a-f_]", "[f-a]", "[", "]", "[]", "[0-9", `\`)
		name := join("a", "1", "g", "-", "/", "é", "_", "]")
		want, _ := path.Match(pattern, name)
		if Glob(pattern).Match(name) != want {
			t.Fatalf("%q against %q: want %t", pattern, name, want)
		}
		if want && name != "" {
			matches++
		}
	}
	if matches < 500 {
		t.Errorf("only %d names matched", matches)
	}
}
