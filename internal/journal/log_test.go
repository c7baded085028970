package journal

import (
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestATornJournalOpensAndCanBeAddedTo(t *testing.T) {
	whole := sample(t)
	zeros := strings.Repeat("\x00", 700)
	for cut := range len(whole) {
		for name, tail := range map[string]string{"nothing": "", "zeros": zeros, "zeros and the end of a line": zeros + "ab\"}\n"} {
			firstLineEnd := strings.Index(whole, "\n")
			if cut%37 != 0 && whole[cut] != '\n' || cut < firstLineEnd && strings.HasSuffix(tail, "\n") {
				continue
			}
			path := fileWith(t, whole[:cut]+tail)
			removals := min(1, max(0, strings.Count(whole[:cut+1], "\n")-1))
			if logs, err := Unfinished([]string{path}, testCluster); err != nil || removals > 0 && len(logs) == 0 && cut < len(whole)-1 {
				t.Fatalf("cut at %d, then %s: found %d journals, %v", cut, name, len(logs), err)
			}
			journal, err := Open(path, testCluster)
			if err != nil {
				t.Fatalf("cut at %d, then %s: %v", cut, name, err)
			}
			if err := journal.Close(); err != nil {
				t.Fatal(err)
			}
			if log, err := Read(path); err != nil || len(log.Removals) != removals {
				t.Fatalf("cut at %d, then %s: read %+v, %v; want %d removals", cut, name, log, err, removals)
			}
		}
	}
}

func TestRecordsAfterZerosCount(t *testing.T) {
	log, err := Read(fileWith(t, strings.Replace(sample(t), "\n", "\n{\"st\x00\x00\x00", 1)))
	if err != nil || len(log.Removals) != 1 {
		t.Errorf("read %+v, %v", log, err)
	}
}

func TestAFileOfOneUnfinishedLineIsNotTakenForATornJournal(t *testing.T) {
	for _, content := range []string{"notes", `{"apiVersion":"prune-review/v1","kind":"Plan"`, "\xff\xfe{\x00\"\x00"} {
		if _, err := Open(fileWith(t, content), testCluster); err == nil || !strings.Contains(err.Error(), "is not a journal") {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestAnUnknownStepIsRefused(t *testing.T) {
	if _, err := Unfinished([]string{fileWith(t, sample(t)+`{"step":"trash"}`+"\n")}, testCluster); err == nil || !strings.Contains(err.Error(), "unknown step") {
		t.Errorf("got %v", err)
	}
}

func TestAnEmptyFileIsNoJournal(t *testing.T) {
	if _, err := Read(fileWith(t, "")); err == nil || !strings.Contains(err.Error(), "is not a journal") {
		t.Errorf("got %v", err)
	}
}

func TestABlankLineIsNoDamage(t *testing.T) {
	if _, err := Read(fileWith(t, strings.ReplaceAll(sample(t), "\n", "\n\n"))); err != nil {
		t.Error(err)
	}
}

// A pipe takes every write, and cannot be synced.
func TestALineThatIsNotOnTheDiskIsNotCommitted(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = reader.Close(), writer.Close() }()
	if runtime.GOOS == "windows" {
		t.Skip("Windows syncs a pipe by waiting for its reader")
	}
	if err := (&Writer{file: writer}).Commit(Record{Step: StepBlob}); err == nil {
		t.Error("the line was not synced")
	}
}
