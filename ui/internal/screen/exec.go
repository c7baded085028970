package screen

import (
	"os/exec"

	tea "github.com/charmbracelet/bubbletea"
)

// Exec gives the terminal to a program, and calls then once that has ended.
func (a *App) Exec(program *exec.Cmd, then func(error)) {
	a.commands = append(a.commands, tea.ExecProcess(program, func(err error) tea.Msg { return Update(func() { then(err) }) }))
}
