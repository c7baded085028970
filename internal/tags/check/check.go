// Package check gathers what a deployment requests and what exists, and has
// package tags compare them, for the screen and the command alike.
package check

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/tags"
	"github.com/prune-review/prune-review/internal/tags/ansible"
	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry"
)

// Options name the sources of requests, and what they are checked against.
type Options struct {
	// Manifests are paths; "-" is Stdin.
	Manifests []string
	Stdin     io.Reader
	// Connect logs in to the cluster whose workloads count, or is nil.
	Connect func() (*kube.Client, error)
	Scan    kube.Scan
	// RegistryHost is one more name of that cluster's own registry.
	RegistryHost string
	Strict       bool

	// Roles is a folder, and Sources a TagSources file. Refs, as NAME=REF, change that file's refs.
	Roles, Sources string
	Refs           []string
	Ansible        ansible.Options

	// Pushed and Allow are files.
	Pushed, Allow string
	Match         tags.Match
	Platform      string
	Trust         registry.Trust
	// Advise adds to a registry's failure, before that becomes the text of a finding.
	Advise func(error) error
}

// UsesAnsible reports whether any request comes from Ansible's variables.
func (o Options) UsesAnsible() bool { return o.Roles != "" || o.Sources != "" }

// Scope says in a few words what is compared.
func (o Options) Scope() string {
	requests := slices.Concat(o.Manifests, []string{o.Roles, o.Sources})
	for i, name := range requests {
		if name != "" {
			requests[i] = filepath.Base(name)
		}
	}
	if o.Connect != nil {
		requests = append(requests, "the cluster")
	}
	scope := strings.Join(slices.DeleteFunc(requests, func(name string) bool { return name == "" }), ", ")
	if o.Pushed != "" {
		scope += " against " + filepath.Base(o.Pushed)
	}
	return scope
}

// Result is one finished check.
type Result struct {
	outcome tags.Outcome
	// unread are the cluster's kinds whose requests are unknown.
	unread []model.KindStatus
}

// Report returns the findings.
func (r Result) Report() model.Report { return r.outcome.Report }

// Failed reports whether a finding fails the check. It returns an error instead
// if there may be more findings than it has.
func (r Result) Failed() (bool, error) {
	switch {
	case len(r.unread) > 0:
		kind := r.unread[0]
		return false, fault.RequestsUnread.About(kind.Resource, fmt.Errorf("the check is incomplete: listing %s %s", kind.Resource, kind.Problem))
	case r.outcome.Unverified > 0:
		return false, fmt.Errorf("the check is incomplete: %s could not be verified", text.Count(r.outcome.Unverified, "request"))
	}
	return r.outcome.Failing > 0, nil
}
