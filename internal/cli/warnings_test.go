package cli

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func TestAnInUseLineThatHoldsNothingIsNamed(t *testing.T) {
	tr := newTrial(t)
	tr.write("stores.txt", "shop/api:latest\nshop/api:V1\n")
	tr.run(0, "images --in-use stores.txt").says("stores.txt, line 2: shop/api:V1 keeps nothing")
}

func TestAnotherContextsWarningsAreShown(t *testing.T) {
	tr := newTrial(t)
	edge := sandbox.New(time.Now())
	edge.Uninstall("image.openshift.io")
	tr.write("edge", strings.ReplaceAll(tr.read(sandbox.Serve(t, edge, sandbox.Options{}).Kubeconfig), ": sandbox", ": edge"))
	t.Setenv("KUBECONFIG", tr.server.Kubeconfig+string(filepath.ListSeparator)+"edge")
	tr.run(0, "images --also-context edge --skip-kind taks.tekton.dev").says(`context edge: the skipped kind "taks.tekton.dev"`)
}
