package tree

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
)

// commitTree reads one commit through one `git cat-file`, and checks nothing out.
type commitTree struct {
	id, label string
	cmd       *exec.Cmd
	stop      context.CancelFunc
	requests  io.Writer
	replies   *bufio.Reader
}

// Tree opens a commit by its whole id. Messages call the repository name.
func (r *Repository) Tree(ctx context.Context, name, id string) (Tree, error) {
	ctx, stop := context.WithCancel(ctx)
	t := &commitTree{id: id, label: name + "@" + id[:7], stop: stop, cmd: r.command(ctx, "cat-file", "--batch", "--follow-symlinks")}
	var replies io.Reader
	var err error
	if t.requests, err = t.cmd.StdinPipe(); err == nil {
		replies, err = t.cmd.StdoutPipe()
	}
	if err == nil {
		t.replies, err = bufio.NewReader(replies), t.cmd.Start()
	}
	if err != nil {
		stop()
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return t, nil
}

func (t *commitTree) Close() {
	t.stop()
	_ = t.cmd.Wait() // it reports the kill
}

func (t *commitTree) Absolute(name string) string { return path.Clean("/" + name) }

func (t *commitTree) Open(name string) (e Entry, err error) {
	if err := checkGitWord("the path", "./"+name); err != nil {
		return e, err
	}
	if strings.HasPrefix(path.Clean(name)+"/", "../") {
		return e, fmt.Errorf("the path %q leads out of %s: %w", name, t.label, fs.ErrNotExist)
	}
	name = t.Absolute(name)[1:]
	e.Name = t.label + ":" + name
	kind, data, err := t.ask(name)
	switch {
	case err != nil:
	case kind == "tree":
		e.isFolder, e.Names = true, treeNames(data, len(t.id)/2)
	case kind == "blob":
		e.read = func() (*input.File, error) { return input.FromBytes(e.Name, data) }
	case kind == "symlink" || kind == "loop":
		err = fmt.Errorf("the link leads out of the repository, or in a circle: %w", fs.ErrInvalid)
	default:
		err = fs.ErrNotExist
	}
	if err != nil {
		return e, fmt.Errorf("%s: %w", e.Name, err)
	}
	return e, nil
}

// ask reads a reply of the form "[id] kind size", then the content; or "name missing".
func (t *commitTree) ask(name string) (kind string, data []byte, err error) {
	if _, err := fmt.Fprintf(t.requests, "%s:%s\n", t.id, name); err != nil {
		return "", nil, fmt.Errorf("git cat-file: %w", err)
	}
	header, err := t.replies.ReadString('\n')
	words := strings.Fields(header)
	if err != nil || len(words) < 2 {
		return "", nil, fmt.Errorf("git cat-file: %w", io.ErrUnexpectedEOF)
	}
	size, err := strconv.Atoi(words[len(words)-1])
	if err != nil {
		return words[len(words)-1], nil, nil
	}
	if int64(size) > maxFileSize {
		return "", nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxFileSize>>20)
	}
	data = make([]byte, size+1)
	_, err = io.ReadFull(t.replies, data)
	return words[len(words)-2], data[:size], err
}

// treeNames reads the entries of a tree object, each "mode name\0id".
func treeNames(data []byte, idSize int) (names []string) {
	for len(data) > 0 {
		head, rest, _ := bytes.Cut(data, []byte{0})
		_, name, _ := strings.Cut(string(head), " ")
		names, data = append(names, name), rest[min(idSize, len(rest)):]
	}
	slices.Sort(names)
	return names
}
