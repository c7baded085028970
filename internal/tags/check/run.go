package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/files"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/tags/ansible"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/registry"
)

// checker gathers the input of one review.
type checker struct {
	options Options
	lookup  *registry.Lookup

	input   tags.Input
	sources model.ReportSources
	unread  []model.KindStatus
}

// Run reads every source, and asks the registries unless there is a list of what was pushed.
func Run(ctx context.Context, options Options) (Result, error) {
	lookup, err := registry.NewLookup(registry.LookupOptions{Trust: options.Trust, Platform: options.Platform, Advise: options.Advise})
	if err != nil {
		return Result{}, err
	}
	defer lookup.Close()
	c := checker{options: options, lookup: lookup, input: tags.Input{Strict: options.Strict}}
	for _, step := range []func(context.Context) error{c.readLists, c.readManifests, c.readAnsible, c.readCluster, c.askRegistries} {
		if err := step(ctx); err != nil {
			return Result{}, err
		}
	}
	outcome := tags.Review(c.input)
	outcome.Report.ReportSources = c.sources
	return Result{outcome, c.unread}, nil
}

func (c *checker) readLists(context.Context) (err error) {
	if c.options.Allow != "" {
		if c.input.Allow, err = files.ReadAllowList(c.options.Allow); err != nil {
			return err
		}
	}
	if c.options.Pushed == "" {
		return nil
	}
	return c.setPushed(files.ReadPushed(c.options.Pushed))
}

func (c *checker) setPushed(refs []model.ImageRef, err error) error {
	if err != nil {
		return fmt.Errorf("cannot read what was pushed: %w", err)
	}
	if c.options.Platform != "" {
		return fault.PlatformWithList.Errorf("a platform cannot be checked against a list of what was pushed: leave the list out, and the registries are asked")
	}
	c.input.Pushed = tags.NewPushed(refs, c.options.Match)
	return nil
}

func (c *checker) readManifests(context.Context) error {
	for _, path := range c.options.Manifests {
		refs, err := kube.ReadReferences(path, c.options.Stdin)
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

func (c *checker) readAnsible(ctx context.Context) (err error) {
	if !c.options.UsesAnsible() {
		return nil
	}
	options := c.options.Ansible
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
	c.sources = result.Sources
	if result.Pushed == nil {
		return nil
	}
	return c.setPushed(files.ParsePushed(result.Pushed))
}

func (c *checker) ansibleSources() (ansible.Sources, error) {
	if c.options.Sources == "" {
		return ansible.Sources{Roles: &ansible.Source{Path: c.options.Roles}}, nil
	}
	sources, err := ansible.ReadSources(c.options.Sources)
	if c.options.Pushed != "" {
		sources.Pushed = nil // the list that was named wins
	}
	for i := 0; err == nil && i < len(c.options.Refs); i++ {
		err = sources.SetRef(c.options.Refs[i])
	}
	return sources, err
}

func (c *checker) readCluster(ctx context.Context) error {
	if c.options.Connect == nil {
		return nil
	}
	cluster, err := c.options.Connect()
	if err != nil {
		return err
	}
	scan := c.options.Scan
	snapshot, err := cluster.Load(ctx, scan)
	if errors.Is(err, model.ErrNotFound) { // plain Kubernetes, which has no streams
		scan.UsersOnly = true
		snapshot, err = cluster.Load(ctx, scan)
	}
	if err != nil {
		return err
	}
	var hosts []string
	if host := c.options.RegistryHost; host != "" {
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

func (c *checker) askRegistries(ctx context.Context) error {
	if len(c.input.Requests) == 0 && len(c.unread) == 0 {
		return errors.New("found no request: no workload in the input names an image, so there is nothing to check")
	}
	if c.input.Pushed == nil {
		c.input.Answers = c.lookup.Ask(ctx, tags.Questions(c.input.Requests))
	}
	return ctx.Err()
}
