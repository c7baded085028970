package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/extract"
)

// coreGroup stands for the group that has no name.
const coreGroup = "core"

// SkipList holds the kinds to leave unread, in lower case.
type SkipList []string

// WholeGroup names every kind of a group.
func WholeGroup(group string) string { return "*." + cmp.Or(group, coreGroup) }

func skipNames(skip string, r Resource) bool {
	name, group, _ := strings.Cut(skip, ".")
	return cmp.Or(group, coreGroup) == cmp.Or(r.Group, coreGroup) &&
		(name == r.Plural || name == strings.ToLower(r.Kind) || name == "*" && group != "")
}

func (l SkipList) Covers(r Resource) bool {
	return slices.ContainsFunc(l, func(skip string) bool { return skipNames(skip, r) })
}

func ParseSkips(written []string, served Catalog) (skips SkipList, warnings []string, err error) {
	known := slices.Concat(served.Resources, served.actions)
	for _, kind := range extract.Builtin() {
		known = append(known, BuiltinResource(kind))
	}
	for _, text := range written {
		skip := strings.ToLower(strings.TrimSpace(text))
		if skipNames(skip, Images) || skipNames(skip, Streams) {
			return nil, nil, fmt.Errorf("%s cannot be skipped: image streams and images are what is reviewed", text)
		}
		skips = append(skips, skip)
		_, group, _ := strings.Cut(skip, ".")
		if served.Failed[group] == nil && !slices.ContainsFunc(known, func(r Resource) bool { return skipNames(skip, r) }) {
			warnings = append(warnings, fmt.Sprintf("the skipped kind %q matches nothing on this cluster: %s", text, skipAdvice(skip, known)))
		}
	}
	return skips, warnings, nil
}

func skipAdvice(skip string, known []Resource) string {
	name, _, _ := strings.Cut(skip, ".")
	if i := slices.IndexFunc(known, func(r Resource) bool { return r.Plural == name }); i >= 0 {
		return "did you mean " + known[i].String() + "?"
	}
	return "write resource.group, as in tasks.tekton.dev"
}
