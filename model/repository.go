package model

import (
	"fmt"
	"strings"
)

// RepositoryName names a repository of any depth. Its first segment is the
// Namespace, and the rest, which may be empty or have slashes, is the Name.
func RepositoryName(path string) StreamName {
	namespace, name, _ := strings.Cut(path, "/")
	return StreamName{Namespace: namespace, Name: name}
}

// ParseRepository is RepositoryName for text that may be no repository's path.
func ParseRepository(path string) (StreamName, error) {
	for segment := range strings.SplitSeq(path, "/") {
		if !validSegment(segment) || len(path) > maxNameLength {
			return StreamName{}, fmt.Errorf("%.300q is not a repository: expected a path such as team/app, in lower-case letters, digits, '.', '_' and '-'", path)
		}
	}
	return RepositoryName(path), nil
}

// IsStream reports whether the name has the two segments of an image stream.
func (n StreamName) IsStream() bool {
	return n.Namespace != "" && n.Name != "" && !strings.Contains(n.Name, "/")
}

// IsTag reports whether a registry could have a tag of that name.
func IsTag(name string) bool { return name != "" && leadingTag(name) == name }

// ParseRepositoryTargets is ParseTarget for repositories of any depth. It gives
// two readings where the first segment may be a host or a part of the path.
func ParseRepositoryTargets(text string) ([]Target, error) {
	target, ref, ok := splitTarget(text)
	switch {
	case !ok:
		return nil, fmt.Errorf("%q names no revision: write repository:tag, repository@digest or a digest", text)
	case ref.Path == "":
		return []Target{target}, nil
	}
	withHost := target
	target.Stream, withHost.Stream = RepositoryName(ref.Path), RepositoryName(ref.Repository())
	if ref.Host == "" {
		return []Target{target}, nil
	}
	return []Target{target, withHost}, nil
}

// RepositoryTargets is Target for repositories of any depth.
func (p Pin) RepositoryTargets() ([]Target, error) {
	targets, err := ParseRepositoryTargets(p.Ref)
	if err != nil {
		return nil, err
	}
	return targets, p.requireRevision(targets[0])
}
