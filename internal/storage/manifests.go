package storage

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Pushes holds the time of each manifest's latest push.
type Pushes map[model.Digest]time.Time

// Manifests is what distribution stores about one repository's manifests.
type Manifests struct {
	// All has every manifest that the repository serves, tagged or not.
	All Pushes
	// Tags has what each tag has ever named, deleted manifests included.
	Tags map[string]Pushes
}

// ReadManifests lists the links of a repository.
func ReadManifests(ctx context.Context, source Source, repository string) (Manifests, error) {
	var mu sync.Mutex
	folder := repositoriesFolder + "/" + repository + "/_manifests"
	found := Manifests{All: Pushes{}, Tags: map[string]Pushes{}}
	err := source.Walk(ctx, folder, func(file File) {
		parent, digest, ok := parseLink(strings.TrimPrefix(file.Path, folder+"/"))
		if seconds(file.Modified) == noTime {
			file.Modified = time.Time{}
		}
		mu.Lock()
		defer mu.Unlock()
		switch parts := strings.Split(parent, "/"); {
		case !ok:
		case parent == "revisions":
			found.All[digest] = file.Modified
		case len(parts) == 3 && parts[0] == "tags" && parts[2] == "index":
			if found.Tags[parts[1]] == nil {
				found.Tags[parts[1]] = Pushes{}
			}
			found.Tags[parts[1]][digest] = file.Modified
		}
	})
	if err != nil {
		return Manifests{}, listingFailed(source, err)
	}
	return found, nil
}
