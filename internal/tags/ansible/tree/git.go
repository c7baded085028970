package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

const fetchTimeout = 10 * time.Minute

// ErrNoCommit means that a repository lacks a branch, tag or commit.
var ErrNoCommit = errors.New("no such commit")

var (
	// remoteForm matches a URL, or scp's host:path. One letter before the colon is a Windows drive.
	remoteForm  = regexp.MustCompile(`^[^/\\:]{2,}:`)
	credentials = regexp.MustCompile(`(?i)(https?://)[^/\s]*@`)
)

// Repository is a local clone, or a temporary one that fetches from url.
// It uses the git program, so that the user's credentials and settings apply.
type Repository struct{ folder, url string }

// checkGitWord refuses what git could take for an option or for a second line of input.
func checkGitWord(what, word string) error {
	if strings.HasPrefix(word, "-") || strings.ContainsFunc(word, unicode.IsControl) {
		return fmt.Errorf("%s %q may not start with a dash or hold a control character", what, Redact(word))
	}
	return nil
}

// Redact removes the user and the password of each URL.
func Redact(text string) string { return credentials.ReplaceAllString(text, "$1") }

// RepositoryName gives the name of the folder that a clone of location would have.
func RepositoryName(base Disk, location string) string {
	location = strings.TrimSuffix(strings.TrimRight(Redact(location), `/\`), ".git")
	if !remoteForm.MatchString(location) {
		location = base.Absolute(location)
	}
	return path.Base(filepath.ToSlash(location[strings.LastIndexByte(location, ':')+1:]))
}

// OpenRepository takes a URL, or a path from base. It fetches nothing yet.
func OpenRepository(ctx context.Context, base Disk, location string) (*Repository, error) {
	if err := checkGitWord("the repository", location); err != nil {
		return nil, err
	}
	if !remoteForm.MatchString(location) {
		repo := &Repository{folder: filepath.FromSlash(base.Absolute(location))}
		_, err := repo.git(ctx, "rev-parse", "--git-dir")
		return repo, err
	}
	folder, err := os.MkdirTemp("", "prune-review-git-")
	if err != nil {
		return nil, err
	}
	repo := &Repository{folder: folder, url: location}
	if _, err = repo.git(ctx, "init", "--quiet", "--bare"); err != nil {
		repo.Close()
	}
	return repo, err
}

// Close removes what was fetched.
func (r *Repository) Close() {
	if r.url != "" {
		_ = os.RemoveAll(r.folder) // only a temporary folder would be left
	}
}

// Commit returns the whole id of a branch, tag or commit.
func (r *Repository) Commit(ctx context.Context, ref string) (string, error) {
	if err := checkGitWord("the ref", ref); err != nil {
		return "", err
	}
	if strings.ContainsAny(ref, " :*") || strings.HasPrefix(ref, "+") {
		return "", fmt.Errorf("%q is not a branch, a tag or a commit", ref)
	}
	if r.url == "" {
		// A fresh clone has every branch but one only under origin/.
		return r.firstOf(ctx, ref, "origin/"+ref)
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	if _, err := r.git(ctx, "fetch", "--quiet", "--depth=1", "--", r.url, ref); err == nil {
		return r.firstOf(ctx, "FETCH_HEAD")
	}
	// A server gives no abbreviated commit, and some give none but their tips.
	const wholeHistory = "--depth=2147483647"
	args := []string{"fetch", "--quiet", "--", r.url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"}
	if _, err := os.Stat(filepath.Join(r.folder, "shallow")); err == nil {
		args = slices.Insert(args, 1, wholeHistory)
	}
	if _, err := r.git(ctx, args...); err != nil {
		return "", err
	}
	return r.firstOf(ctx, ref)
}

func (r *Repository) firstOf(ctx context.Context, refs ...string) (string, error) {
	for _, ref := range refs {
		if id, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}"); err == nil {
			return id, nil
		}
	}
	return "", errors.Join(ErrNoCommit, ctx.Err())
}

func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s (%w)", args[0], Redact(strings.TrimSpace(stderr.String())), errors.Join(ctx.Err(), err))
	}
	return strings.TrimSpace(string(out)), nil
}

func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", r.folder}, args...)...)
	cmd.WaitDelay = time.Second
	// Inside a git hook these would point at the hook's repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR"}, name)
	})
	cmd.Env = append(cmd.Env,
		"GIT_TERMINAL_PROMPT=0",
		// A URL such as ext::command would run that command.
		"GIT_ALLOW_PROTOCOL=file:git:http:https:ssh",
		// A plain folder must not pass for the repository that it lies in.
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(r.folder))
	return cmd
}
