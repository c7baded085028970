package ansible

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/prune-review/prune-review/internal/input"
	"github.com/prune-review/prune-review/model"
)

var commitForm = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

// open gives the tree that a source's path lies in, and notes its version for the report.
func (l *loader) open(source *Source) (tree, error) {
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
		return nil, fmt.Errorf("%s: %w", redact(source.Git), err)
	}
	read := model.SourceRead{Git: redact(source.Git), Ref: cmp.Or(source.Ref, "HEAD")}
	if recorded != "" {
		if !commitForm.MatchString(recorded) {
			return nil, source.Recorded.fault(fmt.Sprintf("holds %.80q, which is not a commit id", recorded))
		}
		read.Ref, read.RecordedBy = "", source.Recorded.Image
	}
	read.Commit, err = repo.commit(l.ctx, cmp.Or(recorded, read.Ref))
	switch {
	case errors.Is(err, errNoCommit) && recorded != "":
		return nil, source.Recorded.fault(fmt.Sprintf("records the commit %s, which %s lacks; fetch it", recorded, read.Git))
	case errors.Is(err, errNoCommit):
		return nil, fmt.Errorf("%s has no branch, tag or commit %q: fetch it, or choose another with --ref %s=REF", read.Git, read.Ref, source.Name)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", read.Git, err)
	}
	l.note(source, read)
	return repo.tree(l.ctx, source.repositoryName(), read.Commit)
}

func (l *loader) files(source *Source, s selection) ([]*input.File, error) {
	t, err := l.open(source)
	if err != nil {
		return nil, err
	}
	defer t.close()
	return s.walk(t, source.Path, 0)
}

func (l *loader) file(source *Source) (*input.File, error) {
	if source.image != "" {
		return l.fileInImage(source)
	}
	t, err := l.open(source)
	if err != nil {
		return nil, err
	}
	defer t.close()
	return openFile(t, source.Path)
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

// recorded gives the value of a source's label, or "" if the source is to be predicted.
func (l *loader) recorded(source *Source) (string, error) {
	record := source.Recorded
	if record == nil || l.Predicted {
		return "", nil
	}
	labels, asked := l.labels[record.Image]
	if !asked {
		found, err := l.Images.Labels(l.ctx, record.Image)
		switch {
		case err == nil:
			labels = map[string]string{}
			for name, value := range found {
				labels[name] = strings.TrimSpace(value)
			}
		case !errors.Is(err, model.ErrNotFound):
			return "", fmt.Errorf("cannot tell whether %s is built: %w\nuse --predicted to read the refs instead", record.Image, err)
		}
		l.labels[record.Image] = labels
	}
	switch {
	case labels == nil:
		return "", nil
	case labels[record.Label] == "":
		return "", record.fault("is missing")
	case source.overridden:
		l.warn(fmt.Sprintf("--ref has no effect on %s, since %s records its commit: add --predicted", source.Name, record.Image))
	}
	return labels[record.Label], nil
}

func (r *Record) fault(problem string) error {
	return fmt.Errorf("the label %s of %s %s\nuse --predicted to read the refs instead", r.Label, r.Image, problem)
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
	if report.Sources = append(report.Sources, read); report.Mode != model.Recorded {
		report.Mode = read.Mode
	}
}

func (l *loader) repository(source *Source) (*repository, error) {
	if repo := l.repositories[source.Git]; repo != nil {
		return repo, nil
	}
	repo, err := openRepository(l.ctx, source.base, source.Git)
	if err == nil {
		l.repositories[source.Git] = repo
	}
	return repo, err
}

func (l *loader) closeRepositories() {
	for _, repo := range l.repositories {
		repo.close()
	}
}
