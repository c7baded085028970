package journal

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/model"
)

const sampleJournal = "../../testdata/v1/journal.jsonl"

var testCluster = model.Cluster{Server: "https://api.test:6443"}

func sample(t *testing.T) string {
	t.Helper()
	content, err := os.ReadFile(sampleJournal)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestJournalOfVersion1Opens(t *testing.T) {
	for name, content := range map[string]string{
		"as written":       sample(t),
		"CRLF and a BOM":   "\ufeff" + strings.ReplaceAll(sample(t), "\n", "\r\n"),
		"a torn last line": sample(t) + `{"step":"blob","dig`,
	} {
		t.Run(name, func(t *testing.T) {
			log, err := Read(fileWith(t, content))
			if err != nil {
				t.Fatal(err)
			}
			if log.Cluster.Server != testCluster.Server || len(log.Removals) != 1 || len(log.Blobs) != 1 || len(log.Links) != 1 || log.finishedRemovals != 1 {
				t.Fatalf("read %+v", log)
			}
			tag := log.Removals[0].Tags[0]
			if tag.Before.Spec.From != "quay.example/shop/api:1" || len(tag.Before.Spec.Document) == 0 || len(tag.Removed) != 2 ||
				tag.Before.Revisions[1].PullSpec() != "registry.test/shop/api@sha256:"+strings.Repeat("b", 64) {
				t.Errorf("read the tag as %+v", tag)
			}
		})
	}
}

func TestBadJournalsAreRefused(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"another file":       {"apiVersion: v1\nkind: Config\n", "is not a journal"},
		"a later version":    {strings.Replace(sample(t), "prune-review/v1", "prune-review/v9", 1), "use a newer one"},
		"UTF-16":             {"\xff\xfe" + strings.Join(strings.Split(sample(t), ""), "\x00"), "save it as UTF-8"},
		"damage in between":  {strings.Replace(sample(t), `{"step":"blob"`, `{"step":"bl`, 1), "run.jsonl:5"},
		"a wrong position":   {strings.Replace(sample(t), `"removed":[0,1]`, `"removed":[0,2]`, 1), "run.jsonl:2"},
		"of another cluster": {strings.Replace(sample(t), "api.test", "api.other", 1), "another cluster"},
	} {
		t.Run(name, func(t *testing.T) {
			path := fileWith(t, c.content)
			if _, err := Open(path, testCluster); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if after, _ := os.ReadFile(path); string(after) != c.content {
				t.Error("the file was changed")
			}
		})
	}
}

func TestOnlyThisClustersUnfinishedJournalsAreFound(t *testing.T) {
	cut := sample(t)[:strings.Index(sample(t), `{"step":"end"`)]
	unfinished := fileWith(t, cut)
	paths := []string{sampleJournal, unfinished, unfinished, fileWith(t, strings.Replace(cut, "api.test", "api.other", 1)), fileWith(t, "notes"), "", t.TempDir()}
	logs, err := Unfinished(paths, testCluster)
	if err != nil || len(logs) != 1 || logs[0].Path != unfinished || logs[0].finishedRemovals != 0 {
		t.Errorf("found %+v, %v", logs, err)
	}
}
