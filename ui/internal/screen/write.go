package screen

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// AskToWrite asks for a path, and writes there. To replace a file takes a
// second enter. prepare runs once the path is known, and write in the background.
func (a *App) AskToWrite(what, path string, prepare func() (write func(path string) error)) {
	p := Prompt{Label: "Write to:", Help: "The extension sets the format of the " + what + ": .json, .yaml, .csv, .md or .html."}
	replace := ""
	p.Accept = func(typed string) {
		path := ExpandHome(typed)
		if _, err := os.Stat(path); typed != "" && typed != replace && !errors.Is(err, fs.ErrNotExist) {
			replace = typed
			a.Ask(p, typed)
			a.Warn("%s exists. Press enter again to replace it.", typed)
		} else if typed != "" {
			write := prepare()
			a.Await(a.Uninterrupted(func() Update {
				if err := write(path); err != nil {
					return func() { a.Ask(p, typed); a.Warn("Not written: %v", err) }
				}
				return func() { a.Unsaved = false; a.Tell("Wrote the %s to %s.", what, typed) }
			}))
		}
	}
	a.Ask(p, path)
}

// ExpandHome does for a leading ~ what a shell would have done.
func ExpandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
