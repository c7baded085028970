package flags

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestAFlagForOneClusterDoesNotFollowToAnother(t *testing.T) {
	kubeconfig := filepath.Join(t.TempDir(), "config")
	if err := os.WriteFile(kubeconfig, []byte("contexts: [{name: prod, context: {}}, {name: edge, context: {}}]"), 0o600); err != nil {
		t.Fatal(err)
	}
	for flag, follows := range map[string]bool{
		"--goal=1Gi": true, "--token=secret": false, "--registry-url=127.0.0.1:1": false, "--skip-kind=pods": false, "--force-insecure": false,
	} {
		var f Review
		cmd := &cobra.Command{}
		f.Run.Register(cmd)
		f.Source.Register(cmd, true)
		f.Connection.Register(cmd)
		if err := cmd.ParseFlags([]string{"--kubeconfig=" + kubeconfig, flag}); err != nil {
			t.Fatal(err)
		}
		names, err := f.Connection.OtherContexts()
		name, _, _ := strings.Cut(flag, "=")
		if follows && !slices.Equal(names, []string{"edge", "prod"}) || !follows && (err == nil || !strings.HasPrefix(err.Error(), name+" ")) {
			t.Errorf("with %s, got %v and %v", flag, names, err)
		}
	}
}
