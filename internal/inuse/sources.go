package inuse

// Sources returns, for each file that was read, the arguments on which its users
// depend. Its own comes first. A list stands alone, but manifests and values are
// searched together, so they depend on each other.
func (u *Users) Sources() map[string][]string {
	var searched []string
	for _, arg := range u.arguments {
		for _, file := range arg.files {
			if !u.lists[file] {
				searched = append(searched, arg.name)
				break
			}
		}
	}
	sources := map[string][]string{}
	for _, arg := range u.arguments {
		for _, file := range arg.files {
			if sources[file] = []string{arg.name}; !u.lists[file] {
				sources[file] = append(sources[file], searched...)
			}
		}
	}
	return sources
}
