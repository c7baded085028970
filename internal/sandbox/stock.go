package sandbox

import (
	_ "embed" // for stockTable
	"strings"
	"sync"
	"unicode"
)

// stockTable is what a stock OpenShift cluster of October 2024 serves, in the order of its
// discovery. Each apiVersion is followed by its kinds, written as
//
//	[/]Kind[=plural][:verbs]
//
// A slash marks a kind that has no namespace. The plural is given where it cannot be guessed, and
// the verbs, as letters of verbNames, where some are lacking.
//
//go:embed stock.txt
var stockTable string

const allVerbs = "cdxglpuw"

var verbNames = map[rune]string{
	'c': "create", 'd': "delete", 'x': "deletecollection", 'g': "get", 'l': "list", 'p': "patch", 'u': "update", 'w': "watch",
}

func verbsOf(letters string) []string {
	verbs := make([]string, 0, len(letters))
	for _, letter := range letters {
		verbs = append(verbs, verbNames[letter])
	}
	return verbs
}

var stockResources = sync.OnceValue(func() (all []resource) {
	var apiVersion string
	for word := range strings.FieldsSeq(stockTable) {
		if unicode.IsLower(rune(word[0])) {
			apiVersion = word
		} else {
			all = append(all, stockResource(apiVersion, word))
		}
	}
	return all
})

func stockResource(apiVersion, word string) resource {
	word, clusterWide := strings.CutPrefix(word, "/")
	word, verbs, hasVerbs := strings.Cut(word, ":")
	kind, plural, hasPlural := strings.Cut(word, "=")
	r := newResource(apiVersion, kind, Namespaced)
	if clusterWide {
		r.scope = ClusterWide
	}
	if hasVerbs {
		r.verbs = verbsOf(verbs)
	}
	if hasPlural {
		r.plural = plural
	}
	return r
}
