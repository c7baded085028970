package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// sample is what one run cost, and what it would delete.
type sample struct {
	wall, cpu float64 // seconds
	peak      float64 // MiB
	summary   string
}

// plan measures a dry run.
func (b *bench) plan(ctx context.Context, program string, args ...string) (sample, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"HOME=" + b.dir, "KUBECONFIG=" + b.kubeconfig()}
	var stdout, stderr tail
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("running %s: %w\n%s", program, err, stderr)
	}
	wall, state := time.Since(start), cmd.ProcessState
	_, summary, found := strings.Cut(string(stdout), "Summary: ")
	if !found {
		return sample{}, fmt.Errorf("%s printed no summary", program)
	}
	return sample{wall.Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), peakMiB(state), strings.TrimSpace(summary)}, nil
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
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		return sample{}, err
	}
	start := time.Now()
	for _, path := range []string{"/api/v1/pods", "/apis/apps/v1/replicasets", "/apis/image.openshift.io/v1/imagestreams", "/apis/image.openshift.io/v1/images"} {
		if err := discard(ctx, client, config.Host+path, accept); err != nil {
			return sample{}, fmt.Errorf("downloading %s: %w", path, err)
		}
	}
	return sample{wall: time.Since(start).Seconds()}, nil
}

func discard(ctx context.Context, client *http.Client, url, accept string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", accept)
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// median takes each figure's median by itself.
func median(samples []sample) sample {
	middle := func(figure func(sample) float64) float64 {
		var values []float64
		for _, s := range samples {
			values = append(values, figure(s))
		}
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	return sample{
		wall:    middle(func(s sample) float64 { return s.wall }),
		cpu:     middle(func(s sample) float64 { return s.cpu }),
		peak:    middle(func(s sample) float64 { return s.peak }),
		summary: samples[0].summary,
	}
}
