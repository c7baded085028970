package screen

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/spinner"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

const MinWidth, MinHeight = 60, 16

// View is one screen, between the header and the line of keys.
type View interface {
	// Caption gives the title, a note beside it, and lines to go under the body.
	Caption() (title, note string, footer []layout.Line)
	// Draw gives at most height lines, and where they are in the whole.
	Draw(width, height int) (body []layout.Line, position string)
	Actions() []keys.Action
}

// Typist is a View that takes text, such as a form. It gets each key but ctrl-c
// first, and reports whether it took it.
type Typist interface {
	Type(tea.KeyMsg) bool
}

// Header is the review's part of the frame. Title stands where there are no tabs.
type Header struct {
	Title, Scope string
	Status       layout.Span
	Changed      int // the number of the user's changes
	Gauge, Total layout.Line
}

// notice is the message about the last key, shown until the next.
type notice struct {
	tone    layout.Tone
	message string
}

func (a *App) Tell(format string, args ...any) {
	a.notice = notice{layout.Accent, fmt.Sprintf(format, args...)}
}

func (a *App) Warn(format string, args ...any) {
	a.notice = notice{layout.Caution, fmt.Sprintf(format, args...)}
}

func (a *App) tooSmall() bool { return a.Width < MinWidth || a.height < MinHeight }

// View implements tea.Model.
func (a *App) View() string {
	if a.Width == 0 {
		return ""
	}
	lines := a.frame()
	rows := make([]string, min(len(lines), a.height))
	for i := range rows {
		rows[i] = lines[i].Cut(a.Width).Render()
	}
	if a.prompt != nil && !a.tooSmall() {
		rows[len(rows)-1] = a.prompt.render(a.Width)
	}
	return strings.Join(rows, "\n")
}

func (a *App) frame() []layout.Line {
	if a.tooSmall() {
		s := layout.Block{Width: a.Width}
		s.Paragraph(layout.Plain, fmt.Sprintf("This terminal is too small: %dx%d. Make it at least %dx%d, or press q to quit.", a.Width, a.height, MinWidth, MinHeight))
		return s.Lines
	}
	title, note, footer := a.top().Caption()
	lines, footer := a.headerLines(), a.withNotice(footer)
	box := layout.Box{Width: a.Width, Height: a.height - len(lines) - len(footer) - 1, Title: title, Note: note, Footnote: a.Header().Scope}
	pane := a.paneLines(box.Height)
	if pane != nil {
		box.Width -= pane[0].Width()
	}
	var body []layout.Line
	body, box.Position = a.top().Draw(box.Width-layout.BoxEdges, box.Height-layout.BoxEdges)
	for i, l := range box.Around(body) {
		if pane != nil {
			l = append(l, pane[i]...)
		}
		lines = append(lines, l)
	}
	return append(append(lines, footer...), keys.Hints(a.Width, a.top().Actions()))
}

// withNotice writes the notice over the end of the footer.
func (a *App) withNotice(footer []layout.Line) []layout.Line {
	n := a.notice
	if n.message == "" && a.prompt != nil {
		n = notice{layout.Plain, a.prompt.Help}
	}
	if n.message == "" {
		return footer
	}
	s := layout.Block{Width: a.Width}
	s.Paragraph(n.tone, n.message)
	lines := a.FitFooter(s.Lines)
	return append(footer[:max(0, len(footer)-len(lines))], lines...)
}

// FitFooter drops the lines that would crowd the body out.
func (a *App) FitFooter(lines []layout.Line) []layout.Line {
	return lines[:min(len(lines), a.height-MinHeight/2-2)]
}

func (a *App) headerLines() []layout.Line {
	h, status := a.Header(), layout.Line{}
	if a.ReadOnly != "" {
		status = layout.Line{layout.Caution.Of("read-only"), layout.Gap(layout.Gutter)}
	}
	switch r := a.running(); {
	case r != nil:
		status = append(status, layout.Plain.Of("running "+a.Clock.Now().Sub(r.began).Truncate(time.Second).String()))
	case a.busy > 0 && a.Clock.Now().Sub(a.lastAt) > TypingGap:
		status = append(status, layout.Accent.Of(a.spinner()+" working"))
	case a.loaded.IsZero():
	case a.Clock.Now().Sub(a.loaded) < time.Minute:
		status = append(status, layout.Faint.Of("loaded just now"))
	default:
		status = append(status, layout.Faint.Of("loaded "+text.Age(a.Clock.Now().Sub(a.loaded))+" ago"))
	}
	if r, ok := a.top().(*run); ok && !r.deletion.PutBackOnly {
		h.Gauge, h.Total = r.gauge()
	}
	if h.Changed > 0 {
		h.Status = layout.Caution.Of(text.Number(h.Changed) + " changed by you")
	}
	gauge := layout.Spread(a.Width, h.Gauge, h.Total)
	const oneLineFrom = 170
	if a.Width >= oneLineFrom || len(a.tabs) == 0 {
		if h.Status.Text != "" {
			status = append(layout.Line{h.Status, layout.Gap(layout.Gutter)}, status...)
		}
		bar := a.tabBar(a.Width / 2)
		if len(a.tabs) == 0 {
			bar = layout.Line{layout.Selected.Of(" " + h.Title + " ")}
		}
		left := append(a.identity(a.Width-status.Width()-bar.Width()-6), layout.Gap(layout.Gutter))
		return []layout.Line{layout.Spread(a.Width, append(left, bar...), status), gauge}
	}
	if h.Status.Text != "" {
		status = append(layout.Line{h.Status, layout.Gap(layout.Gutter)}, status...)
	}
	return []layout.Line{layout.Spread(a.Width, a.identity(a.Width-status.Width()-4), status), a.tabBar(a.Width), gauge}
}

// identity names the program, and as much of the cluster and the user as fits.
func (a *App) identity(room int) layout.Line {
	l := layout.Line{layout.Accent.Of("prune-review"), layout.Gap(layout.Gutter), layout.Strong.Of(a.clusterName())}
	add := func(s layout.Span) {
		if l.Width()+layout.Gutter+s.Width() <= room {
			l = append(l, layout.Gap(layout.Gutter), s)
		}
	}
	if a.host() != a.clusterName() {
		add(layout.Plain.Of(a.host()))
	}
	if a.cluster.User != "" {
		add(layout.Plain.Of("as " + a.cluster.User))
	}
	return l
}

// clusterName is the context, unless oc login made it up from the namespace,
// the host and the user.
func (a *App) clusterName() string {
	if strings.Count(a.cluster.Context, "/") >= 2 {
		return cmp.Or(a.host(), a.cluster.Context)
	}
	return cmp.Or(a.cluster.Context, a.host())
}

func (a *App) host() string {
	if u, err := url.Parse(a.cluster.Server); err == nil && u.Host != "" {
		return u.Host
	}
	return a.cluster.Server
}

func (a *App) spinner() string {
	s := spinner.MiniDot
	return s.Frames[a.Clock.Now().UnixNano()/int64(s.FPS)%int64(len(s.Frames))]
}
