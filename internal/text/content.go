package text

import (
	"strings"

	"github.com/prune-review/prune-review/model"
)

// CommitWidth is the length to which Commit cuts.
const CommitWidth = 7

// Commit returns the start of a commit, as git shows it.
func Commit(commit string) string {
	runes := []rune(Safe(commit))
	return string(runes[:min(len(runes), CommitWidth)])
}

// Fact is a value with its name.
type Fact struct{ Name, Value string }

// Content returns what is known of an image, but for its layers.
func Content(c model.Content) (facts []Fact) {
	add := func(name, value string) {
		if value != "" {
			facts = append(facts, Fact{name, Safe(value)})
		}
	}
	commit := c.Commit
	if c.Message != "" {
		commit = strings.TrimSpace(commit + ` "` + c.Message + `"`)
	}
	add("Commit", commit)
	add("Source", c.Source)
	add("Build", c.Build)
	add("Base", ShortDigests(c.Base))
	add("Also tagged", Some(c.OtherTags, 6))
	return facts
}

// LayerSharing says who else has a layer, as in "with 11 images of this stream, 3 kept".
func LayerSharing(l model.Layer) string {
	if l.Config && l.Others == 0 {
		return "only here: its config"
	}
	if l.Others == 0 {
		return "only here"
	}
	sharing := "with " + Count(l.Others, "image")
	if l.InStream {
		sharing += " of this stream"
	}
	switch l.KeptOthers {
	case l.Others:
		return sharing
	case 0:
		return sharing + ", none kept"
	}
	return sharing + ", " + Number(l.KeptOthers) + " kept"
}
