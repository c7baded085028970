package ansible

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

const fetchTimeout = 10 * time.Minute

var (
	errNoCommit = errors.New("no such commit")
	// remoteForm matches a URL, or scp's host:path. One letter before the colon is a Windows drive.
	remoteForm  = regexp.MustCompile(`^[^/\\:]{2,}:`)
	credentials = regexp.MustCompile(`(?i)(https?://)[^/\s]*@`)
)

// repository is a local clone, or a temporary one that fetches from url.
// It uses the git program, so that the user's credentials and settings apply.
type repository struct{ folder, url string }

// checkGitWord refuses what git could take for an option or for a second line of input.
func checkGitWord(what, word string) error {
	if strings.HasPrefix(word, "-") || strings.ContainsFunc(word, unicode.IsControl) {
		return fmt.Errorf("%s %q may not start with a dash or hold a control character", what, redact(word))
	}
	return nil
}

func redact(text string) string { return credentials.ReplaceAllString(text, "$1") }

func openRepository(ctx context.Context, base disk, location string) (*repository, error) {
	if err := checkGitWord("the repository", location); err != nil {
		return nil, err
	}
	if !remoteForm.MatchString(location) {
		repo := &repository{folder: filepath.FromSlash(base.absolute(location))}
		_, err := repo.git(ctx, "rev-parse", "--git-dir")
		return repo, err
	}
	folder, err := os.MkdirTemp("", "prune-review-git-")
	if err != nil {
		return nil, err
	}
	repo := &repository{folder: folder, url: location}
	if _, err = repo.git(ctx, "init", "--quiet", "--bare"); err != nil {
		repo.close()
	}
	return repo, err
}

func (r *repository) close() {
	if r.url != "" {
		_ = os.RemoveAll(r.folder) // only a temporary folder would be left
	}
}

// commit returns the whole id of a branch, tag or commit.
func (r *repository) commit(ctx context.Context, ref string) (string, error) {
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

func (r *repository) firstOf(ctx context.Context, refs ...string) (string, error) {
	for _, ref := range refs {
		if id, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}"); err == nil {
			return id, nil
		}
	}
	return "", errors.Join(errNoCommit, ctx.Err())
}

func (r *repository) git(ctx context.Context, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %s (%w)", args[0], redact(strings.TrimSpace(stderr.String())), errors.Join(ctx.Err(), err))
	}
	return strings.TrimSpace(string(out)), nil
}

func (r *repository) command(ctx context.Context, args ...string) *exec.Cmd {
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
