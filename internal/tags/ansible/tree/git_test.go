package tree

import "testing"

func TestPasswordsStayOutOfMessages(t *testing.T) {
	if got := Redact("fatal: https://ci:p@ss@git.example/a.git"); got != "fatal: https://git.example/a.git" {
		t.Errorf("got %s", got)
	}
}
