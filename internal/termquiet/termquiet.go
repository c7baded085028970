// Package termquiet stops bubbletea from asking the terminal for its background
// colour as the program starts. It asks even for --help, swallows what was
// typed ahead, and waits five seconds for a terminal that never answers.
//
// A dumb terminal is not asked, so this package sets TERM=dumb when it is
// initialised. That happens before bubbletea is, as long as it imports nothing
// but os: Go initialises next the first package, by import path, whose imports
// are ready, and bubbletea must still wait for os/signal.
package termquiet

import "os"

var restore = hide()

func hide() func() error {
	term, set := os.LookupEnv("TERM")
	_ = os.Setenv("TERM", "dumb")
	if !set {
		return func() error { return os.Unsetenv("TERM") }
	}
	return func() error { return os.Setenv("TERM", term) }
}

// Restore puts TERM back. Call it from the init function of a package that
// imports bubbletea.
func Restore() { _ = restore() }
