package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/internal/tags/ansible/tree"
	"github.com/prune-review/prune-review/model"
)

var commitForm = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

// open gives the tree that a source's path lies in, and notes its version for the report.
func (l *loader) open(source *Source) (tree.Tree, error) {
	if source.Git == "" {
		l.note(source, model.SourceRead{})
		return source.base, nil
	}
	recorded, err := l.recorded(source)
	if err != nil {
		return nil, err
	}
	repo, err := l.repository(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", tree.Redact(source.Git), err)
	}
	read := model.SourceRead{Git: tree.Redact(source.Git), Ref: cmp.Or(source.Ref, "HEAD")}
	if recorded != "" {
		if !commitForm.MatchString(recorded) {
			return nil, source.Recorded.fault(fmt.Sprintf("holds %.80q, which is not a commit id", recorded))
		}
		read.Ref, read.RecordedBy = "", source.Recorded.Image
	}
	read.Commit, err = repo.Commit(l.ctx, cmp.Or(recorded, read.Ref))
	switch {
	case errors.Is(err, tree.ErrNoCommit) && recorded != "":
		return nil, source.Recorded.fault(fmt.Sprintf("records the commit %s, which %s lacks; fetch it", recorded, read.Git))
	case errors.Is(err, tree.ErrNoCommit):
		return nil, fault.NoSuchRef.About(source.Name, fmt.Errorf("%s has no branch, tag or commit %q: fetch it", read.Git, read.Ref))
	case err != nil:
		return nil, fmt.Errorf("%s: %w", read.Git, err)
	}
	l.note(source, read)
	return repo.Tree(l.ctx, cmp.Or(source.label, source.repositoryName()), read.Commit)
}

func (l *loader) files(source *Source, s tree.Selection) ([]*input.File, error) {
	t, err := l.open(source)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return s.Walk(t, source.Path)
}

func (l *loader) file(source *Source) (*input.File, error) {
	if source.image != "" {
		return l.fileInImage(source)
	}
	t, err := l.open(source)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return tree.ReadFile(t, source.Path)
}

func (l *loader) fileInImage(source *Source) (*input.File, error) {
	read := model.SourceRead{Image: source.image}
	recorded, err := l.recorded(source)
	if err != nil {
		return nil, err
	}
	if recorded != "" {
		// The label may hold a whole reference. Only its digest counts: the sources file says which registry to ask.
		digest, err := model.ParseDigest(recorded[strings.LastIndexByte(recorded, '@')+1:])
		if err != nil {
			return nil, source.Recorded.fault(fmt.Sprintf("holds %.80q, which is not a digest", recorded))
		}
		ref, err := model.ParseImageRef(source.image)
		if err != nil {
			return nil, err
		}
		read.Image, read.RecordedBy = ref.Repository()+"@"+digest.String(), source.Recorded.Image
	}
	name := read.Image + ":" + source.Path
	data, err := l.Images.File(l.ctx, read.Image, source.Path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	l.note(source, read)
	return input.FromBytes(name, data)
}

// note lists a source of the sources file in the report.
func (l *loader) note(source *Source, read model.SourceRead) {
	if source.Name == "" {
		return
	}
	read.Name, read.Path, read.Mode = source.Name, source.Path, model.Predicted
	if read.RecordedBy != "" {
		read.Mode = model.Recorded
	}
	report := &l.result.Sources
	report.Sources = append(report.Sources, read)
	if report.Mode != model.Recorded {
		report.Mode = read.Mode
	}
}

func (l *loader) repository(source *Source) (*tree.Repository, error) {
	if repo := l.repositories[source.Git]; repo != nil {
		return repo, nil
	}
	repo, err := tree.OpenRepository(l.ctx, source.base, source.Git)
	if err == nil {
		l.repositories[source.Git] = repo
	}
	return repo, err
}

func (l *loader) closeRepositories() {
	for _, repo := range l.repositories {
		repo.Close()
	}
}
