// Command bench measures a dry run of prune-review against a generated cluster or registry.
//
//	go run ./internal/bench             beside oc, which must be on PATH, at 20,000 images
//	go run ./internal/bench -growth     alone, at 200,000 images and 500,000 revisions and at a tenth
//	go run ./internal/bench -registry   beside regbot, which must be on PATH, at 2,000 tags; alone at 100,000
//
// It prints medians of wall time, CPU time and peak memory, and their ratios.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
)

// size is that of a generated cluster.
type size struct{ images, revisions int }

func (s size) String() string { return fmt.Sprintf("%d images, %d revisions", s.images, s.revisions) }

// bench holds what the measurements share.
type bench struct {
	dir      string // for the binary, the kubeconfig and the programs' homes
	binary   string
	runs     int
	jsonOnly bool
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	var b bench
	var s size
	flag.IntVar(&s.images, "images", 0, "images in the cluster (default 20000, or 200000 with -growth)")
	flag.IntVar(&s.revisions, "revisions", 0, "tag revisions in the cluster (default one an image, or 2.5 with -growth)")
	flag.IntVar(&b.runs, "runs", 3, "runs of each program, of which the median counts")
	flag.BoolVar(&b.jsonOnly, "json", false, "serve no protobuf")
	flag.StringVar(&b.binary, "binary", "", "the prune-review to measure (default: build it)")
	growth := flag.Bool("growth", false, "compare prune-review with itself at a tenth of the size, and not with oc")
	serveAt := flag.String("serve", "", "only serve the cluster, with its kubeconfig at this `path`, until standard input ends")
	registry := flag.Bool("registry", false, "review an OCI registry beside regbot, and not a cluster")
	serveTags := flag.Int("serve-tags", 0, "only serve a registry with this many tags, until standard input ends")
	flag.Parse()
	if *growth {
		s.images = cmp.Or(s.images, 200_000)
		s.revisions = cmp.Or(s.revisions, s.images*5/2)
	}
	s.images = cmp.Or(s.images, 20_000)
	s.revisions = max(s.revisions, s.images)
	if s.images < 10 || b.runs < 1 || flag.NArg() > 0 {
		return fmt.Errorf("give at least 10 images and 1 run, and no arguments: see %s -help", filepath.Base(os.Args[0]))
	}
	if *serveAt != "" {
		return serveCluster(*serveAt, s, b.jsonOnly)
	}
	if *serveTags > 0 {
		return serveRegistry(*serveTags)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var err error
	if b.dir, err = os.MkdirTemp("", "prune-review-bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	if err := b.build(ctx); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores shared with the server; medians of %d runs\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.runs)
	switch {
	case *registry:
		return b.registry(ctx)
	case *growth:
		return b.growth(ctx, s)
	default:
		return b.besideOC(ctx, s)
	}
}

func (b *bench) build(ctx context.Context) error {
	if b.binary != "" {
		return nil
	}
	b.binary = filepath.Join(b.dir, "prune-review")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", b.binary, "github.com/prune-review/prune-review").CombinedOutput(); err != nil {
		return fmt.Errorf("building prune-review: %w\n%s", err, out)
	}
	return nil
}
