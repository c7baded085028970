package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// contender is one thing to measure.
type contender func(context.Context) (sample, error)

// ours measures a first run, which finds no cache and writes one.
func (b *bench) ours(ctx context.Context) (sample, error) {
	for _, cache := range []string{".cache", "Library/Caches"} {
		if err := os.RemoveAll(filepath.Join(b.dir, cache, "prune-review")); err != nil {
			return sample{}, err
		}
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
	medians, err := b.race(ctx, s, b.oc, b.ours, b.floor)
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
		medians, err := b.race(ctx, s, b.ours, b.floor)
		if err != nil {
			return err
		}
		fmt.Print(header(s.String()), row("prune-review", medians[0]), row("only downloading the lists", medians[1]))
		ours = append(ours, medians[0])
	}
	fmt.Print("\n", ratios("prune-review, full / a tenth", ours[1], ours[0]))
	return nil
}

// race serves a cluster and returns each contender's median. They take turns, so that a busy
// spell hits all alike. The first round does not count: in it, the server encodes its objects.
func (b *bench) race(ctx context.Context, s size, contenders ...contender) ([]sample, error) {
	stop, err := b.startServer(ctx, s)
	if err != nil {
		return nil, err
	}
	defer stop()
	samples := make([][]sample, len(contenders))
	for range 1 + b.runs {
		for i, measure := range contenders {
			got, err := measure(ctx)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], got)
		}
	}
	var medians []sample
	for _, all := range samples {
		medians = append(medians, median(all[1:]))
	}
	return medians, nil
}

func header(title string) string { return "\n" + line(title, "wall", "CPU", "peak memory") }

func row(name string, s sample) string {
	return line(name, figure("%.2f s", s.wall), figure("%.2f s", s.cpu), figure("%.0f MiB", s.peak))
}

func ratios(name string, a, b sample) string {
	return line(name, figure("%.3f", a.wall/b.wall), figure("%.3f", a.cpu/b.cpu), figure("%.3f", a.peak/b.peak))
}

// figure leaves out what was not measured.
func figure(format string, value float64) string {
	if value > 0 {
		return fmt.Sprintf(format, value)
	}
	return ""
}

func line(name, wall, cpu, peak string) string {
	return strings.TrimRight(fmt.Sprintf("%-34s%10s%10s%14s", name, wall, cpu, peak), " ") + "\n"
}
