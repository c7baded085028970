package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/inuse"
	"github.com/prune-review/prune-review/internal/policy"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
)

// sourceFlags say where the images and their users are read from.
type sourceFlags struct {
	connection connectionFlags
	scan       kube.Scan
	inputs     model.Inputs
	from       string
	// pins replaces the cluster's own pins file.
	pins string
	// signed is the policy of the saved plan that is applied, or nil.
	signed *policy.Signed
}

// register adds the flags; with offline, --from too.
func (f *sourceFlags) register(cmd *cobra.Command, offline bool) {
	section(cmd, "What to read", func(flags *pflag.FlagSet) {
		flags.Var(oneValue{&f.inputs.Policy}, "policy", "a policy `file` with rules and pins, or \"cluster\" for the ImagePruner's settings")
		flags.Var(scanValue{&f.scan.WorkloadsOnly}, "scan", "the `kinds` to search for users: all, or workloads for just those that oc reads")
		flags.StringSliceVar(&f.scan.Skip, "skip-kind", nil, "leave this `resource.group` unread, and accept the risk")
		flags.StringArrayVar(&f.inputs.InUse, "in-use", nil, "more users: a `path` with manifests, Helm values, a list of references or a tags report")
		flags.StringArrayVar(&f.inputs.AlsoContexts, "also-context", nil, "more users: the workloads of the context with this `name`")
		flags.BoolVar(&f.inputs.Helm, "helm", false, "more users: every revision of every Helm release, read from Secrets")
		if offline {
			flags.Var(oneValue{&f.from}, "from", "review a `path` offline: a snapshot, or the output of oc get (a must-gather has no Images, and only the platform's namespaces)")
		}
	})
}

// source reads everything that a review decides from.
type source struct {
	sourceFlags
	client *kube.Client // nil offline
	others []*kube.Client
	layers *policy.Layers
	// pruner is the ImagePruner of the last snapshot.
	pruner  *model.ScheduledPruner
	inUse   *inuse.Reader
	removed removedRevisions
}

// open checks the flags and reads the policy file. It sends no request.
func (f sourceFlags) open(a *app, flags policy.Flags) (*source, error) {
	s := &source{sourceFlags: f, inUse: inuse.NewReader(a.in)}
	if err := s.anchorPaths(); err != nil {
		return nil, err
	}
	var err error
	if s.layers, err = policy.Open(policy.Options{Flags: flags, Name: s.inputs.Policy, PinsFile: s.ownPins, Signed: s.signed}); err != nil {
		return nil, err
	}
	s.scan.Helm = s.inputs.Helm
	if s.from == "" {
		if s.client, err = s.connection.connect(); err != nil {
			return nil, err
		}
	}
	for _, name := range s.inputs.AlsoContexts {
		if name == "" {
			return nil, errors.New("--also-context is empty: name a context of the kubeconfig")
		}
		config := s.connection.config
		other, err := s.connection.connectTo(kube.Config{Kubeconfig: config.Kubeconfig, Context: name, RequestTimeout: config.RequestTimeout})
		if err != nil {
			return nil, fmt.Errorf("--also-context=%s: %w", name, err)
		}
		s.others = append(s.others, other)
	}
	return s, nil
}

// anchorPaths makes the paths that a plan records good from any folder.
func (s *source) anchorPaths() (err error) {
	if policy.IsFile(s.inputs.Policy) {
		if s.inputs.Policy, err = filepath.Abs(s.inputs.Policy); err != nil {
			return err
		}
	}
	s.inputs.InUse = slices.Clone(s.inputs.InUse)
	for i, path := range s.inputs.InUse {
		switch {
		case path == "":
			return errors.New("--in-use is empty: name a file or a folder")
		case path != "-":
			if s.inputs.InUse[i], err = filepath.Abs(path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *source) ownPins(cluster model.Cluster) string {
	if s.pins != "" {
		return s.pins
	}
	return pinsFile(cluster)
}

// watchPolicy returns what a run asks for the pins, each time that it has caught up.
func (s *source) watchPolicy(review *prune.Review) func() ([]model.Pin, error) {
	current := s.layers.Watch(review)
	return func() ([]model.Pin, error) {
		return current(s.pruner)
	}
}

// read takes a snapshot, by catching up if there is a previous one.
func (s *source) read(ctx context.Context, previous *model.Snapshot, progress func(model.KindStatus)) (*model.Snapshot, error) {
	scan := s.scan
	scan.Progress = progress
	return s.readBy(ctx, previous, scan)
}

// catchUp reads only what can change a verdict, for a run that is under way.
func (s *source) catchUp(ctx context.Context, previous *model.Snapshot) (*model.Snapshot, error) {
	scan := s.scan
	scan.SkipRecords = true
	return s.readBy(ctx, previous, scan)
}

func (s *source) readBy(ctx context.Context, previous *model.Snapshot, scan kube.Scan) (*model.Snapshot, error) {
	// The files come first: a mistake in one should not cost a long load.
	extra, err := s.inUse.Read(s.inputs.InUse)
	if err != nil {
		return nil, err
	}
	skipped, err := s.layers.SkipKinds()
	if err != nil {
		return nil, err
	}
	scan.Skip = slices.Concat(scan.Skip, skipped)
	var snapshot *model.Snapshot
	switch {
	case s.client == nil:
		if snapshot, err = files.ReadSnapshot(s.from); errors.Is(err, files.ErrNotSnapshot) {
			snapshot, err = kube.ReadDump(s.from)
		}
	case previous == nil:
		snapshot, err = s.client.Load(ctx, scan)
	default:
		snapshot, err = s.client.Refresh(ctx, previous, scan)
	}
	if err != nil {
		return nil, err
	}
	snapshot.References = append(snapshot.References, extra.References...)
	snapshot.Removed = s.removed.read(snapshot.Cluster)
	s.pruner = snapshot.Pruner
	scan.UsersOnly = true
	for i, other := range s.others {
		users, err := other.Load(ctx, scan)
		if err != nil {
			return nil, fmt.Errorf("--also-context=%s: %w", s.inputs.AlsoContexts[i], err)
		}
		snapshot.References = append(snapshot.References, users.References...)
		snapshot.Mirrors = append(snapshot.Mirrors, users.Mirrors...)
		snapshot.Kinds = append(snapshot.Kinds, users.Kinds...)
		for _, warning := range users.Warnings {
			snapshot.Warnings = append(snapshot.Warnings, "context "+s.inputs.AlsoContexts[i]+": "+warning)
		}
	}
	// They cost a second index of the registry, so a run's catch-ups go without.
	if previous == nil {
		snapshot.Warnings = append(snapshot.Warnings, extra.Warnings(snapshot)...)
	}
	return snapshot, nil
}

// requireComplete refuses a snapshot that may lack a user.
func requireComplete(snapshot *model.Snapshot) error {
	unread := snapshot.Unread()
	if len(unread) == 0 {
		return nil
	}
	const shown = 5
	var problems, skips []string
	for _, kind := range unread[:min(shown, len(unread))] {
		problem := "listing " + kind.Resource + " " + kind.Problem
		if kind.Source != "" {
			problem += " (context " + kind.Source + ")"
		}
		problems = append(problems, problem)
	}
	for _, kind := range unread {
		skips = append(skips, kind.Resource)
	}
	if more := len(unread) - shown; more > 0 {
		problems = append(problems, fmt.Sprintf("and %d more kinds", more))
	}
	return fmt.Errorf("cannot tell which images are in use:\n  %s\n"+
		"if a right is missing, grant the role that `prune-review rbac` prints; if a server is down, try later\n"+
		"or accept the risk: --skip-kind=%s, or --scan=workloads to read only what oc reads",
		strings.Join(problems, "\n  "), text.ShellWord(strings.Join(skips, ",")))
}
