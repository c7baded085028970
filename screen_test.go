//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/internal/sandbox"
)

const asProgram = "PRUNE_REVIEW_TEST_AS_PROGRAM"

// TestMain lets the test binary stand in for the program, which saves a build.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// terminal is the program on a bare pty, which answers no query.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	pty    *os.File
	closed chan struct{}

	mutex  sync.Mutex
	output strings.Builder
	seen   int // how much of the output came before the last key
}

func openTerminal(t *testing.T, env string, args ...string) *terminal {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{T: t, cmd: exec.Command(program, args...), closed: make(chan struct{})}
	term.cmd.Env = []string{asProgram + "=1", "TERM=xterm-256color", "HOME=" + t.TempDir(), env}
	if term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Cols: 80, Rows: 24}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = term.cmd.Process.Kill(), term.pty.Close() })
	go func() {
		defer close(term.closed)
		for buffer := make([]byte, 4096); ; {
			n, err := term.pty.Read(buffer)
			if err != nil {
				return
			}
			term.mutex.Lock()
			term.output.Write(buffer[:n])
			term.mutex.Unlock()
		}
	}()
	return term
}

func (t *terminal) raw() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.output.String()
}

func (t *terminal) sees(phrase string) {
	t.Helper()
	t.awaits(phrase, ansi.Strip)
}

// awaits waits until new output, after a filter, contains a text.
func (t *terminal) awaits(text string, filter func(string) string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(filter(t.raw()[t.seen:]), text); {
		if time.Sleep(10 * time.Millisecond); time.Now().After(deadline) {
			t.Fatalf("%q never appeared in:\n%s", text, ansi.Strip(t.raw()[t.seen:]))
		}
	}
}

func (t *terminal) press(keys, thenSees string) {
	t.Helper()
	t.seen = len(t.raw())
	if _, err := t.pty.WriteString(keys); err != nil {
		t.Fatal(err)
	}
	t.sees(thenSees)
}

func (t *terminal) confirm(thenSees string) {
	t.Helper()
	t.press("x", "delete now")
	time.Sleep(600 * time.Millisecond) // an earlier y does not count
	t.press("y", thenSees)
}

func (t *terminal) exits(want int) {
	t.Helper()
	select {
	case <-t.closed:
	case <-time.After(30 * time.Second):
		t.Fatal("the program does not end")
	}
	if _ = t.cmd.Wait(); t.cmd.ProcessState.ExitCode() != want {
		t.Errorf("the exit status is %d, want %d:\n%s", t.cmd.ProcessState.ExitCode(), want, ansi.Strip(t.raw()[t.seen:]))
	}
	if raw := t.raw(); strings.Count(raw, ansi.SetModeAltScreenSaveCursor) != strings.Count(raw, ansi.ResetModeAltScreenSaveCursor) {
		t.Error("the terminal was not given back")
	}
	if strings.Contains(t.raw(), "\x1b]11;?") {
		t.Error("the terminal was asked for its colours")
	}
}

// fiveRevisions returns a cluster, its server, and its digests, oldest first.
func fiveRevisions(t *testing.T) (*sandbox.Cluster, *sandbox.Server, []string) {
	t.Parallel()
	cluster := sandbox.New(time.Now())
	digests := cluster.History("shop/api:latest", 5)
	return cluster, sandbox.Serve(t, cluster, sandbox.Options{}), digests
}

func connectTo(t *testing.T, server *sandbox.Server) []string {
	ca := filepath.Join(t.TempDir(), "ca.crt")
	if err := os.WriteFile(ca, server.CA, 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{"--kubeconfig", server.Kubeconfig, "--certificate-authority", ca}
}

func review(t *testing.T, server *sandbox.Server, env string) *terminal {
	return openTerminal(t, env, connectTo(t, server)...)
}

func TestTheScreenDeletesWhatItSaid(t *testing.T) {
	cluster, server, d := fiveRevisions(t)
	term := review(t, server, "LANG=C")
	term.sees("2 of 5 revisions")
	term.press("/"+d[0][7:19]+"\r ", "Kept.")
	term.press("/"+d[3][7:19]+"\r ", "Marked for deletion.")
	term.confirm("Deleted 2 revisions, 2 images")
	term.press("q", "Summary: deleted 2 image object(s)")
	term.exits(0)
	if diff := cmp.Diff([]string{d[4], d[2], d[0]}, cluster.Revisions("shop/api:latest")); diff != "" {
		t.Errorf("revisions (-want +got):\n%s", diff)
	}
	if broken := cluster.Broken(); len(broken) > 0 {
		t.Errorf("broken: %v", broken)
	}
	if !strings.Contains(term.raw(), "\x1b[31mDELETE") && !strings.Contains(term.raw(), "\x1b[36mprune-review") {
		t.Error("the screen has no colour")
	}
}

func TestAPasteDeletesNothingAndTheScreenFollowsAResize(t *testing.T) {
	_, server, _ := fiveRevisions(t)
	term := review(t, server, "NO_COLOR=1")
	term.sees("2 of 5 revisions")
	term.press("xy", "nothing was deleted")
	time.Sleep(600 * time.Millisecond)
	term.press("\x1b[200~y\x1b[201~", "Pasted text")
	time.Sleep(200 * time.Millisecond)
	term.press("y\r", "came with other keys")
	if err := pty.Setsize(term.pty, &pty.Winsize{Cols: 50, Rows: 10}); err != nil {
		t.Fatal(err)
	}
	term.sees("too small: 50x10")
	term.press("q", "")
	term.exits(0)
	if writes := server.Writes(); len(writes) > 0 || strings.Contains(term.raw(), "\x1b[36m") {
		t.Errorf("it used colour, or wrote %v", writes)
	}
}

func TestSIGTERMWaitsForTheRequestsInFlight(t *testing.T) {
	cluster, server, _ := fiveRevisions(t)
	arrived, release := make(chan struct{}, 1), make(chan struct{})
	server.Hook(func(r sandbox.Request) int {
		if strings.HasSuffix(r.Path, "/imagestreams/api/status") && r.Writes() {
			arrived <- struct{}{}
			<-release
		}
		return 0
	})
	term := review(t, server, "LANG=C")
	term.sees("2 of 5 revisions")
	term.confirm("Deleting from")
	<-arrived
	if err := term.cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	term.awaits(ansi.ResetModeAltScreenSaveCursor, strings.Clone) // the screen closes at the signal
	close(release)
	term.exits(130)
	term.sees("deleted 2 image stream tag item(s)")
	if broken := cluster.Broken(); len(broken) > 0 {
		t.Errorf("broken: %v", broken)
	}
}

func TestCtrlCAnswersWhileTheClusterDoesNot(t *testing.T) {
	_, server, _ := fiveRevisions(t)
	release := make(chan struct{})
	defer close(release)
	server.Hook(func(sandbox.Request) int { <-release; return 0 })
	term := review(t, server, "LANG=C")
	term.sees("Reading")
	term.press("\x03", "")
	term.exits(130)
}

func TestEOpensThePolicyInTheEditorAndDecidesAgain(t *testing.T) {
	_, server, _ := fiveRevisions(t)
	folder := t.TempDir()
	policy, editor := filepath.Join(folder, "my policy.yaml"), filepath.Join(folder, "editor")
	fixture.Must(t, os.WriteFile(policy, []byte("apiVersion: prune-review/v1\nkind: Policy\n"), 0o600))
	// Each call appends the line that is typed, and fails if that is empty.
	fixture.Must(t, os.WriteFile(editor, []byte(`echo editing; read line && [ -n "$line" ] && echo "$line" >>"$1"`), 0o600))
	term := openTerminal(t, "EDITOR=/bin/sh "+editor, append(connectTo(t, server), "--policy", policy)...)
	term.sees("2 of 5 revisions")
	term.press("e", "editing")
	term.press("keepTagRevisions: 4\r", "Read my policy.yaml again")
	term.sees("1 of 5 revisions")
	term.press("e", "editing")
	term.press("\r", "The editor failed")
	term.press("e", "editing")
	term.press("keepTagRevision: 1\r", "Nothing was changed")
	term.sees("1 of 5 revisions")
	term.press("q", "")
	term.exits(0)
}
