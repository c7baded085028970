//go:build unix

package main

import (
	"os"
	"os/exec"
	"testing"
)

func TestADeletionOutlivesTheReaderOfItsOutput(t *testing.T) {
	cluster, server, digests := fiveRevisions(t)
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	defer func() { _ = writer.Close() }()
	cmd := exec.Command(program, append(connectTo(t, server), "--confirm")...)
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{asProgram + "=1", "HOME=" + t.TempDir()}, writer, writer
	if err := cmd.Run(); err != nil || cluster.HasImage(digests[0]) {
		t.Errorf("it ended with %v, and the oldest image is left: %t", err, cluster.HasImage(digests[0]))
	}
}
