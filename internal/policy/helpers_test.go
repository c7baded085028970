package policy

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	day       = 24 * time.Hour
	policyTop = "apiVersion: prune-review/v1\nkind: Policy\n"
)

func sample(name string) string { return filepath.Join("..", "..", "testdata", "v1", name) }

// whateverTheLine compares what two files say. TestAReasonCitesItsSource checks the lines.
var whateverTheLine = cmp.FilterPath(func(p cmp.Path) bool { return strings.HasSuffix(p.Last().String(), "Source") }, cmp.Ignore())
