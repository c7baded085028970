// Prune-review frees space in an OpenShift image registry without breaking
// anything. Run "prune-review demo" to try it with no cluster.
package main

import (
	"os"

	"github.com/prune-review/prune-review/internal/cli"
)

// version is set by the release build.
var version string

func main() { os.Exit(cli.Main(version)) }
