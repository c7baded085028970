package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
)

// ours measures a first run, which finds no cache and writes one.
func (b *bench) ours(ctx context.Context) (sample, error) {
	if err := b.emptyCache(); err != nil {
		return sample{}, err
	}
	return b.plan(ctx, b.binary, "images")
}

func (b *bench) oc(ctx context.Context) (sample, error) {
	return b.plan(ctx, "oc", "adm", "prune", "images")
}

func (b *bench) floor(ctx context.Context) (sample, error) {
	return b.download(ctx, runtime.ContentTypeProtobuf+", "+runtime.ContentTypeJSON)
}

func (b *bench) besideOC(ctx context.Context, s size) error {
	if _, err := exec.LookPath("oc"); err != nil {
		return fmt.Errorf("%w: `make bench` installs it, and -growth needs none", err)
	}
	medians, err := b.raceOnCluster(ctx, s, b.oc, b.ours, b.floor)
	if err != nil {
		return err
	}
	oc, ours, floor := medians[0], medians[1], medians[2]
	if oc.summary != ours.summary {
		return fmt.Errorf("the two plans differ, so their costs do not compare:\noc:           %s\nprune-review: %s", oc.summary, ours.summary)
	}
	fmt.Print(header(s.String()), row("oc", oc), row("prune-review", ours), row("only downloading the lists", floor), ratios("prune-review / oc", ours, oc))
	fmt.Println("\nBoth:", ours.summary)
	return nil
}

func (b *bench) growth(ctx context.Context, full size) error {
	var ours []sample
	for _, s := range []size{{full.images / 10, full.revisions / 10}, full} {
		medians, err := b.raceOnCluster(ctx, s, b.ours, b.floor)
		if err != nil {
			return err
		}
		fmt.Print(header(s.String()), row("prune-review", medians[0]), row("only downloading the lists", medians[1]))
		ours = append(ours, medians[0])
	}
	fmt.Print("\n", ratios("prune-review, full / a tenth", ours[1], ours[0]))
	return nil
}

// raceOnCluster serves a cluster for a race.
func (b *bench) raceOnCluster(ctx context.Context, s size, contenders ...contender) ([]sample, error) {
	_, stop, err := startServer(ctx, "-serve", b.kubeconfig(), "-json="+strconv.FormatBool(b.jsonOnly),
		"-images", strconv.Itoa(s.images), "-revisions", strconv.Itoa(s.revisions))
	if err != nil {
		return nil, err
	}
	defer stop()
	return b.race(ctx, contenders...)
}

// serveCluster serves until standard input ends.
func serveCluster(kubeconfig string, s size, jsonOnly bool) error {
	server, err := generate.Benchmark(time.Now(), s.images, s.revisions).Start(sandbox.Options{JSONOnly: jsonOnly})
	if err != nil {
		return err
	}
	defer server.Close()
	if err := server.WriteKubeconfig(kubeconfig, server.Token); err != nil {
		return err
	}
	return announceAndWait(server.URL)
}

func (b *bench) kubeconfig() string { return filepath.Join(b.dir, "kubeconfig") }
