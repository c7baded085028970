package remove

import (
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/journal"
	"github.com/prune-review/prune-review/model"
)

// Select returns the manifests of a journal that some names mean, or all with no
// name. Each comes with its platforms, its signatures and its referrers.
func Select(saved []journal.Manifest, names []string) ([]journal.Manifest, error) {
	all := merged(saved)
	if len(names) == 0 {
		return all, nil
	}
	chosen := map[model.ManifestRef][]string{}
	for _, name := range names {
		targets, err := model.ParseRepositoryTargets(name)
		if err != nil {
			return nil, err
		}
		found := false
		for _, m := range all {
			for _, target := range targets {
				if tags, ok := match(m, target); ok {
					chosen[m.ManifestRef], found = append(chosen[m.ManifestRef], tags...), true
				}
			}
		}
		if !found {
			return nil, fmt.Errorf("the journal removed nothing that matches %s: a dry run with no name lists what it removed", name)
		}
	}
	isChosen := func(ref model.ManifestRef) bool { _, ok := chosen[ref]; return ok }
	for before := -1; before != len(chosen); {
		before = len(chosen)
		for _, m := range all {
			if !isChosen(m.ManifestRef) && slices.ContainsFunc(m.After, isChosen) {
				chosen[m.ManifestRef] = m.Tags
			}
		}
	}
	all = slices.DeleteFunc(all, func(m journal.Manifest) bool { return !isChosen(m.ManifestRef) })
	for i := range all {
		all[i].Tags = slices.Compact(slices.Sorted(slices.Values(chosen[all[i].ManifestRef])))
	}
	return all, nil
}

// match returns the manifest's tags that the target means, and whether it means the manifest.
func match(m journal.Manifest, target model.Target) ([]string, bool) {
	switch {
	case target.Stream != (model.StreamName{}) && target.Stream != m.Repository:
		return nil, false
	case target.Digest != "":
		return m.Tags, m.Digest.HasPrefix(target.Digest)
	case target.Tag == "":
		return m.Tags, true
	}
	tags := slices.DeleteFunc(slices.Clone(m.Tags), func(tag string) bool { return !target.Tag.Match(tag) })
	return tags, len(tags) > 0 || slices.ContainsFunc(m.Earlier, target.Tag.Match)
}

// merged has each manifest once. A tag that several runs removed goes to the manifest that it named last.
func merged(saved []journal.Manifest) (all []journal.Manifest) {
	type tagName struct {
		repository model.StreamName
		name       string
	}
	positions, taken := map[model.ManifestRef]int{}, map[tagName]bool{}
	for _, m := range slices.Backward(saved) {
		i, known := positions[m.ManifestRef]
		if !known {
			i, positions[m.ManifestRef] = len(all), len(all)
			all = append(all, journal.Manifest{ManifestWork: model.ManifestWork{ManifestRef: m.ManifestRef}, MediaType: m.MediaType, Content: m.Content})
		}
		all[i].After, all[i].Earlier = append(all[i].After, m.After...), append(all[i].Earlier, m.Earlier...)
		for _, tag := range m.Tags {
			if !taken[tagName{m.Repository, tag}] {
				taken[tagName{m.Repository, tag}], all[i].Tags = true, append(all[i].Tags, tag)
			}
		}
	}
	return all
}
