package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/extract"
)

// coreGroup stands for the group that has no name.
const coreGroup = "core"

// skipList holds what the user wrote for --skip-kind, in lower case.
type skipList []string

func wholeGroup(group string) string { return "*." + cmp.Or(group, coreGroup) }

func skipNames(skip string, r apiResource) bool {
	name, group, _ := strings.Cut(skip, ".")
	return cmp.Or(group, coreGroup) == cmp.Or(r.group, coreGroup) &&
		(name == r.plural || name == strings.ToLower(r.kind) || name == "*" && group != "")
}

func (l skipList) cover(r apiResource) bool {
	return slices.ContainsFunc(l, func(skip string) bool { return skipNames(skip, r) })
}

func parseSkips(written []string, served catalog) (skips skipList, warnings []string, err error) {
	known := slices.Concat(served.resources, served.actions)
	for _, kind := range extract.Builtin() {
		known = append(known, builtinResource(kind))
	}
	for _, text := range written {
		skip := strings.ToLower(strings.TrimSpace(text))
		if skipNames(skip, imagesResource) || skipNames(skip, streamsResource) {
			return nil, nil, fmt.Errorf("%s cannot be skipped: image streams and images are what is reviewed", text)
		}
		skips = append(skips, skip)
		_, group, _ := strings.Cut(skip, ".")
		if served.failed[group] == nil && !slices.ContainsFunc(known, func(r apiResource) bool { return skipNames(skip, r) }) {
			warnings = append(warnings, fmt.Sprintf("the skipped kind %q matches nothing on this cluster: %s", text, skipAdvice(skip, known)))
		}
	}
	return skips, warnings, nil
}

func skipAdvice(skip string, known []apiResource) string {
	name, _, _ := strings.Cut(skip, ".")
	if i := slices.IndexFunc(known, func(r apiResource) bool { return r.plural == name }); i >= 0 {
		return "did you mean " + known[i].String() + "?"
	}
	return "write resource.group, as in tasks.tekton.dev"
}
