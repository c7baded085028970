//go:build unix

package termquiet_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"
)

const colourQuery = "\x1b]11;?"

func TestStartUpOnABareTerminal(t *testing.T) {
	programs := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", programs, "./testdata/quiet", "./testdata/asks").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, c := range map[string]struct{ program, env, want string }{
		"bubbletea alone asks":  {"asks", "TERM=xterm-256color", colourQuery},
		"TERM comes back":       {"quiet", "TERM=xterm-256color", "TERM: xterm-256color true"},
		"an unset TERM is left": {"quiet", "LANG=C", "TERM:  false"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := firstOutput(t, filepath.Join(programs, c.program), c.env); !strings.HasPrefix(got, c.want) {
				t.Errorf("the terminal got %q, want %q", got, c.want)
			}
		})
	}
}

// firstOutput returns what a program writes up to its first line end or query.
func firstOutput(t *testing.T, program, env string) string {
	cmd := exec.Command(program)
	cmd.Env = []string{env}
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), terminal.Close() })
	var output []byte
	for buffer := make([]byte, 256); !bytes.ContainsAny(output, "\n?"); {
		n, err := terminal.Read(buffer)
		if output = append(output, buffer[:n]...); err != nil {
			break
		}
	}
	return string(output)
}
