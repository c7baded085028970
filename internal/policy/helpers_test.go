package policy

import (
	"path/filepath"
	"time"
)

const (
	day       = 24 * time.Hour
	policyTop = "apiVersion: prune-review/v1\nkind: Policy\n"
)

func sample(name string) string { return filepath.Join("..", "..", "testdata", "v1", name) }
