package text

import (
	"os/exec"
	"testing"
)

func TestAdapt(t *testing.T) {
	i := Invocation{Program: "oc prune-review", Kubeconfig: " --kubeconfig=k", Cluster: " --context=c", Restore: " --force-insecure"}
	for message, want := range map[string]string{
		"run `prune-review rbac | oc apply -f -`":     "run `oc prune-review rbac --kubeconfig=k --context=c | oc --kubeconfig=k --context=c apply -f -`",
		"undo:\n  prune-review restore j --confirm":   "undo:\n  oc prune-review restore --kubeconfig=k --context=c --force-insecure j --confirm",
		"  oc delete pod a && oc rollout status x &&": "  oc --kubeconfig=k --context=c delete pod a && oc --kubeconfig=k --context=c rollout status x &&",
		"`oc -n a get b`":                              "`oc --kubeconfig=k --context=c -n a get b`",
		"`oc login`, or `prune-review demo`":           "`oc --kubeconfig=k login`, or `oc prune-review demo`",
		"prune-review reads what oc reads, `oc` | too": "prune-review reads what oc reads, `oc` | too",
	} {
		if got := i.Adapt(message); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if again := i.Adapt(want); again != want {
			t.Errorf("adapted twice: %s", again)
		}
		if got := (Invocation{}).Adapt(message); got != message {
			t.Errorf("with no flags: %s", got)
		}
	}
}

func TestShellWordSurvivesAShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	for _, word := range []string{"", "plain/A_1.json", "two words", "it's", "$HOME", "*", "~", `a\b`, "a;b", "(x)", "#1", "é"} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '<%s>' "+ShellWord(word)).Output()
		if err != nil || string(got) != "<"+word+">" {
			t.Errorf("%q came back as %s, %v", word, got, err)
		}
	}
}
