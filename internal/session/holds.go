package session

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/prune-review/prune-review/internal/inuse"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/protect"
	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// disregardHolds never fails: a hold that was not read counts as a workload.
func (s *Session) disregardHolds(ctx context.Context, snapshot *model.Snapshot, listed *inuse.Users) {
	s.sources.files = listed.Sources()
	namespace, ok := s.State()
	if !ok || !snapshot.State.Trusted || protect.Count(snapshot) == 0 {
		return
	}
	holds, err := protect.ReadHolds(ctx, namespace)
	if err != nil {
		snapshot.Warnings = append(snapshot.Warnings, err.Error()+"; they keep their images")
		return
	}
	// A policy that cannot be read stops the decision that follows.
	if reading, err := s.readingOf(snapshot); err == nil {
		reading.Disregard(holds)
	}
}

// readingOf describes the last read. The caller holds s.reading.
func (s *Session) readingOf(snapshot *model.Snapshot) (protect.Reading, error) {
	origins, err := s.layers.Origins(snapshot)
	r := protect.Reading{
		Snapshot: snapshot, WorkloadsOnly: s.options.Scan.WorkloadsOnly, Helm: s.options.Inputs.Helm, TeamPins: origins.TeamPins,
		Servers: map[string]string{}, Files: map[string][]protect.Input{}, Pins: map[string][]protect.Input{},
	}
	for _, client := range s.sources.contexts {
		cluster := client.Cluster()
		r.Servers[cmp.Or(cluster.Context, cluster.Server)] = cluster.Server
	}
	inputOf := func(path string) protect.Input {
		input := fileInput(path, snapshot.Cluster.User)
		if path == origins.PinsFile {
			input.Host, _ = os.Hostname()
		}
		return input
	}
	for file, paths := range s.sources.files {
		r.Files[file] = seq.MapSlice(seq.Distinct(paths), inputOf)
	}
	for path, pins := range origins.Pins {
		for _, pin := range pins {
			r.Pins[pin.Ref] = append(r.Pins[pin.Ref], inputOf(path))
		}
	}
	if policy.IsFile(origins.Name) {
		r.Policy = append(r.Policy, inputOf(origins.Name))
	}
	if origins.Overrides != "" {
		r.Policy = append(r.Policy, protect.Input{Type: protect.Flags, Name: origins.Overrides, User: snapshot.Cluster.User})
	}
	r.Given = append(seq.MapSlice(s.options.Inputs.InUse, inputOf), inputOf(origins.PinsFile))
	r.Given = append(r.Given, r.Policy...)
	return r, err
}

// fileInput takes for a pipe whatever is no file or folder now, so that a file
// which has vanished does not count as read.
func fileInput(path, user string) protect.Input {
	if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && (info.IsDir() || info.Mode().IsRegular()) && !strings.HasPrefix(path, "/dev/") {
		return protect.Input{Type: protect.File, Name: path, User: user}
	}
	return protect.Input{Type: protect.Pipe, Name: path, User: user}
}
