package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/prune-review/prune-review/internal/seq"
)

// sample is what one run cost, and what it would delete.
type sample struct {
	wall, cpu float64 // seconds
	peak      float64 // MiB
	summary   string
}

// contender is one thing to measure.
type contender func(context.Context) (sample, error)

// race returns each contender's median. They take turns, so that a busy spell hits all alike.
// The first round does not count: in it, the server encodes its objects.
func (b *bench) race(ctx context.Context, contenders ...contender) ([]sample, error) {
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

// measure runs a program. The sample's summary is the end of its output.
func (b *bench) measure(ctx context.Context, program string, args ...string) (sample, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"HOME=" + b.dir, "KUBECONFIG=" + b.kubeconfig()}
	var stdout, stderr tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("running %s: %w\n%s", program, err, stderr)
	}
	wall, state := time.Since(start), cmd.ProcessState
	return sample{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMiB(state), string(stdout)}, nil
}

// plan measures a dry run, and keeps only its summary.
func (b *bench) plan(ctx context.Context, program string, args ...string) (sample, error) {
	measured, err := b.measure(ctx, program, args...)
	if err != nil {
		return sample{}, err
	}
	_, summary, found := strings.Cut(measured.summary, "Summary: ")
	if !found {
		return sample{}, fmt.Errorf("%s printed no summary", program)
	}
	measured.summary = strings.TrimSpace(summary)
	return measured, nil
}

// emptyCache makes the next run of prune-review a first one.
func (b *bench) emptyCache() error {
	for _, cache := range []string{".cache", "Library/Caches"} {
		if err := os.RemoveAll(filepath.Join(b.dir, cache, "prune-review")); err != nil {
			return err
		}
	}
	return nil
}

// tail keeps the end of an output, so that this process stays small.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const kept = 2048
	*t = append(*t, p[max(len(p)-kept, 0):]...)
	*t = bytes.Clone((*t)[max(len(*t)-kept, 0):])
	return len(p), nil
}

// download measures the floor: fetching the four large lists in turn, and decoding nothing.
func (b *bench) download(ctx context.Context, accept string) (sample, error) {
	config, err := clientcmd.BuildConfigFromFlags("", b.kubeconfig())
	if err != nil {
		return sample{}, err
	}
	config.NegotiatedSerializer = serializer.NewCodecFactory(runtime.NewScheme())
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return sample{}, err
	}
	start := time.Now()
	for _, path := range []string{"/api/v1/pods", "/apis/apps/v1/replicasets", "/apis/image.openshift.io/v1/imagestreams", "/apis/image.openshift.io/v1/images"} {
		body, err := client.Get().AbsPath(path).SetHeader("Accept", accept).Stream(ctx)
		if err == nil {
			_, err = io.Copy(io.Discard, body)
			_ = body.Close()
		}
		if err != nil {
			return sample{}, fmt.Errorf("downloading %s: %w", path, err)
		}
	}
	return sample{wall: time.Since(start).Seconds()}, nil
}

// median takes each figure's median by itself.
func median(samples []sample) sample {
	middle := func(figure func(sample) float64) float64 {
		values := slices.Sorted(seq.Map(slices.Values(samples), figure))
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return sample{
		wall:    middle(func(s sample) float64 { return s.wall }),
		cpu:     middle(func(s sample) float64 { return s.cpu }),
		peak:    middle(func(s sample) float64 { return s.peak }),
		summary: samples[0].summary,
	}
}
