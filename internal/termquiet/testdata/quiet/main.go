package main

import (
	"os"

	_ "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/internal/termquiet"
)

func main() {
	termquiet.Restore()
	term, set := os.LookupEnv("TERM")
	println("TERM:", term, set)
}
