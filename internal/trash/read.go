package trash

import (
	"context"
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/state"
	"github.com/prune-review/prune-review/model"
)

// Read sets a snapshot's State, and adds its warnings. The snapshot is good even
// with an error: what cannot be read or trusted is reviewed as the streams and
// workloads that it is, which keeps more.
func (s Store) Read(ctx context.Context, snapshot *model.Snapshot) error {
	snapshot.State = model.StateNamespace{Namespace: s.Namespace.Name}
	seen := Observe(snapshot)
	trust, err := s.Namespace.Check(ctx)
	var records []state.Shard[item]
	if trust == state.Trusted {
		records, err = s.records().List(ctx, "")
	}
	warn := func(format string, args ...any) {
		snapshot.Warnings = append(snapshot.Warnings, fmt.Sprintf(format, args...))
	}
	if err == nil && trust == state.Untrusted {
		err = s.Namespace.Distrust()
	}
	if err != nil && len(seen.listed) > 0 {
		warn("nothing in the trash expires or comes back: %v", err)
	}
	if err != nil || trust == state.Absent {
		return err
	}
	snapshot.State.Trusted = true
	const release = "the images of imagestream/%[2]s stay until you run: oc delete configmap,imagestream,replicaset %[2]s -n %[3]s --ignore-not-found"
	recorded := map[string]bool{}
	for _, record := range records {
		recorded[record.Name] = true
		shard, err := s.soundShard(record, seen)
		if err != nil {
			warn("%v; "+release, err, record.Name, s.Namespace.Name)
			continue
		}
		snapshot.State.Trash = append(snapshot.State.Trash, shard)
	}
	for _, stream := range snapshot.Streams {
		if name := stream.Name.Name; stream.Name.Namespace == s.Namespace.Name && isShardName(name) && !recorded[name] {
			warn("%v; "+release, "the trash's record configmap/"+name+" is missing", name, s.Namespace.Name)
		}
	}
	return nil
}

func (s Store) soundShard(record state.Shard[item], seen Observed) (shard model.TrashShard, err error) {
	if record.Damage != nil {
		return shard, record.Damage
	}
	shard.Name = record.Name
	if shard.Entries, err = entriesOf(record.Items); err != nil {
		return shard, fmt.Errorf("the record configmap/%s in %s cannot be used: %w", record.Name, s.Namespace.Name, err)
	}
	// A run lists an image after it has recorded it, and unlists it before it drops the entry.
	recorded := setOf(digestsOf(shard.Entries))
	for digest := range seen.listed[record.Name] {
		if !recorded[digest] {
			return shard, fmt.Errorf("the record configmap/%s in %s cannot be used: its stream lists an image that it lacks", record.Name, s.Namespace.Name)
		}
	}
	return shard, nil
}

// Observed is what a snapshot shows of the trash's streams and holds, by the name of the shard.
type Observed struct {
	listed, held map[string]map[model.Digest]bool
}

// Observe needs the name of the state namespace in the snapshot.
func Observe(snapshot *model.Snapshot) Observed {
	seen := Observed{listed: map[string]map[model.Digest]bool{}, held: map[string]map[model.Digest]bool{}}
	namespace := snapshot.State.Namespace
	for _, stream := range snapshot.Streams {
		if stream.Name.Namespace != namespace || !isShardName(stream.Name.Name) {
			continue
		}
		seen.listed[stream.Name.Name] = map[model.Digest]bool{}
		for _, tag := range stream.Tags {
			for _, revision := range tag.Revisions {
				seen.listed[stream.Name.Name][revision.Digest] = true
			}
		}
	}
	for _, ref := range snapshot.References {
		user := ref.User
		if user.Namespace != namespace || user.Kind != "ReplicaSet" || user.Source != "" {
			continue
		}
		_, written, _ := strings.Cut(ref.Text, "/"+namespace+"/"+user.Name+"@")
		if digest, err := model.ParseDigest(written); err == nil {
			if seen.held[user.Name] == nil {
				seen.held[user.Name] = map[model.Digest]bool{}
			}
			seen.held[user.Name][digest] = true
		}
	}
	return seen
}
