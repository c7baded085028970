package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/tags/ansible"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/registry"
)

// tagsCheck gathers the input of one review.
type tagsCheck struct {
	flags  *tagsFlags
	stdin  io.Reader
	lookup *registry.Lookup

	input   tags.Input
	sources model.ReportSources
	unread  []model.KindStatus
}

func checkTags(ctx context.Context, flags *tagsFlags, stdin io.Reader) (tagsResult, error) {
	lookup, err := registry.NewLookup(registry.LookupOptions{Trust: flags.connection.registry.options.Trust, Platform: flags.platform})
	if err != nil {
		return tagsResult{}, err
	}
	defer lookup.Close()
	c := tagsCheck{flags: flags, stdin: stdin, lookup: lookup, input: tags.Input{Strict: flags.strict}}
	for _, step := range []func(context.Context) error{c.readLists, c.readManifests, c.readAnsible, c.readCluster, c.askRegistries} {
		if err := step(ctx); err != nil {
			return tagsResult{}, err
		}
	}
	outcome := tags.Review(c.input)
	outcome.Report.ReportSources = c.sources
	return tagsResult{outcome, c.unread}, nil
}

func (c *tagsCheck) readLists(context.Context) (err error) {
	if c.flags.allow != "" {
		if c.input.Allow, err = files.ReadAllowList(c.flags.allow); err != nil {
			return err
		}
	}
	if c.flags.pushed == "" {
		return nil
	}
	return c.setPushed(files.ReadPushed(c.flags.pushed))
}

func (c *tagsCheck) setPushed(refs []model.ImageRef, err error) error {
	if err != nil {
		return fmt.Errorf("cannot read what was pushed: %w", err)
	}
	if c.flags.platform != "" {
		return errors.New("--platform cannot be checked against a list of what was pushed: leave the list out, and the registries are asked")
	}
	c.input.Pushed = tags.NewPushed(refs, c.flags.match)
	return nil
}

func (c *tagsCheck) readManifests(context.Context) error {
	for _, path := range c.flags.manifests {
		refs, err := kube.ReadReferences(path, c.stdin)
		if err != nil {
			return err
		}
		requests := tags.FromManifests(refs)
		if len(requests) == 0 {
			c.input.Warnings = append(c.input.Warnings, "-f "+path+" names no image")
		}
		c.input.Requests = append(c.input.Requests, requests...)
	}
	return nil
}

func (c *tagsCheck) readAnsible(ctx context.Context) (err error) {
	if !c.flags.usesAnsible() {
		return nil
	}
	options := c.flags.ansible
	options.Images = c.lookup
	if options.Sources, err = c.ansibleSources(); err != nil {
		return err
	}
	result, err := ansible.Load(ctx, options)
	if err != nil {
		return err
	}
	c.input.Requests = append(c.input.Requests, result.Requests...)
	c.input.Warnings = append(c.input.Warnings, result.Warnings...)
	if c.sources = result.Sources; result.Pushed == nil {
		return nil
	}
	return c.setPushed(files.ParsePushed(result.Pushed))
}

func (c *tagsCheck) ansibleSources() (ansible.Sources, error) {
	if c.flags.sources == "" {
		return ansible.Sources{Roles: &ansible.Source{Path: c.flags.roles}}, nil
	}
	sources, err := ansible.ReadSources(c.flags.sources)
	if c.flags.pushed != "" {
		sources.Pushed = nil // the flag wins
	}
	for i := 0; err == nil && i < len(c.flags.refs); i++ {
		err = sources.SetRef(c.flags.refs[i])
	}
	return sources, err
}

func (c *tagsCheck) readCluster(ctx context.Context) error {
	if !c.flags.live {
		return nil
	}
	cluster, err := c.flags.connection.connect()
	if err != nil {
		return err
	}
	scan := c.flags.scan
	snapshot, err := cluster.Load(ctx, scan)
	if errors.Is(err, model.ErrNotFound) { // plain Kubernetes, which has no streams
		scan.UsersOnly = true
		snapshot, err = cluster.Load(ctx, scan)
	}
	if err != nil {
		return err
	}
	var hosts []string
	if host := c.flags.connection.registry.options.Address.Host; host != "" {
		hosts = append(hosts, host)
	}
	c.input.Requests = append(c.input.Requests, tags.FromCluster(snapshot.References, prune.Served(snapshot, hosts...))...)
	c.input.Warnings = append(c.input.Warnings, snapshot.Warnings...)
	c.unread = snapshot.Unread()
	for _, kind := range c.unread {
		c.input.Warnings = append(c.input.Warnings, fmt.Sprintf("listing %s %s, so what they request was not checked", kind.Resource, kind.Problem))
	}
	return nil
}

func (c *tagsCheck) askRegistries(ctx context.Context) error {
	if len(c.input.Requests) == 0 && len(c.unread) == 0 {
		return errors.New("found no request: no workload in the input names an image, so there is nothing to check")
	}
	if c.input.Pushed == nil {
		c.input.Answers = c.lookup.Ask(ctx, tags.Questions(c.input.Requests))
	}
	return ctx.Err()
}
