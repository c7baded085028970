package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/sandbox/generate"
)

// serve runs in a process of its own. A program inherits the peak memory of the process that
// starts it, so that one must never hold the cluster.
func serve(kubeconfig string, s size, jsonOnly bool) error {
	server, err := generate.Benchmark(time.Now(), s.images, s.revisions).Start(sandbox.Options{JSONOnly: jsonOnly})
	if err != nil {
		return err
	}
	defer server.Close()
	if err := server.WriteKubeconfig(kubeconfig, server.Token); err != nil {
		return err
	}
	fmt.Println("serving", s, "at", server.URL)
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

func (b *bench) kubeconfig() string { return filepath.Join(b.dir, "kubeconfig") }

// startServer returns once the cluster is served. The server ends with this process at the latest,
// since that closes its standard input.
func (b *bench) startServer(ctx context.Context, s size) (stop func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, self, "-serve", b.kubeconfig(), "-json="+strconv.FormatBool(b.jsonOnly),
		"-images", strconv.Itoa(s.images), "-revisions", strconv.Itoa(s.revisions))
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	stop = func() { _, _ = stdin.Close(), cmd.Wait() }
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		stop()
		return nil, fmt.Errorf("the server of %s did not start: %w", s, err)
	}
	return stop, nil
}
