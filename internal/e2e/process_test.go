//go:build e2e

package e2e

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// outcome is how a program ended.
type outcome struct {
	command        string
	stdout, stderr string
	status         int
}

// want stops the test unless the program had this exit status.
func (o outcome) want(t *testing.T, status int) outcome {
	t.Helper()
	if o.status != status {
		t.Fatalf("%s: exit status %d, want %d\nstdout:\n%s\nstderr:\n%s", o.command, o.status, status, o.stdout, o.stderr)
	}
	return o
}

// run runs prune-review without a terminal.
func run(t *testing.T, kubeconfig string, args ...string) outcome {
	t.Helper()
	return finish(t, command(t, kubeconfig, "prune-review", args...))
}

// command prepares a program from PATH, with a home of its own and nothing else of the user's
// environment. It is killed when the test ends, or is about to time out.
func command(t *testing.T, kubeconfig, program string, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Fatalf("%v: `make e2e` installs it", err)
	}
	ctx := t.Context()
	if deadline, ok := t.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-5*time.Second))
		t.Cleanup(cancel)
	}
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "KUBECONFIG=" + kubeconfig}
	return cmd
}

// finish runs a prepared program to its end.
func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		check(t, err)
	}
	return outcome{strings.Join(cmd.Args, " "), stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// background runs a prepared server until the test ends. One that stops earlier fails the test.
func background(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	var log strings.Builder
	cmd.Stdout, cmd.Stderr = &log, &log
	check(t, cmd.Start())
	var running sync.WaitGroup
	running.Go(func() {
		if err := cmd.Wait(); t.Context().Err() == nil {
			t.Errorf("%s stopped (%v):\n%s", cmd.Args[0], err, log.String()[max(log.Len()-2000, 0):])
		}
	})
	t.Cleanup(running.Wait)
}

// eventually waits until a condition returns no error, unless the test fails meanwhile.
func eventually(t *testing.T, what string, condition func() error) {
	t.Helper()
	deadline, hadFailed := time.Now().Add(2*time.Minute), t.Failed()
	for err := condition(); err != nil; err = condition() {
		if time.Now().After(deadline) || t.Failed() != hadFailed {
			t.Fatalf("waiting for %s: %v", what, err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// freeAddress returns "127.0.0.1:port" for a server that cannot pick its own port.
func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	return listener.Addr().String()
}

func portOf(address string) string { return address[strings.LastIndex(address, ":")+1:] }

// tempFile writes a file in a new folder, and returns its path.
func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
