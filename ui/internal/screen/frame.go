package screen

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/spinner"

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

// Header is the review's part of the header: two lines, each with two ends.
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
	lines := append(a.headerLines(), layout.Divider(a.Width, title, note))
	if footer = a.withNotice(footer); footer != nil {
		footer = append(footer, layout.Divider(a.Width, "", ""))
	}
	height := a.height - len(lines) - len(footer) - 2
	body, position := a.top().Draw(a.Width, height)
	lines = append(append(lines, body...), make([]layout.Line, height-len(body))...)
	lines = append(append(lines, layout.Divider(a.Width, "", position)), footer...)
	return append(lines, keys.Hints(a.Width, a.top().Actions()))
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
	title := layout.Line{layout.Strong.Of(h.Title), layout.Gap(layout.Gutter), h.Status}
	return []layout.Line{
		layout.Spread(a.Width, a.identity(a.Width-status.Width()-4), status),
		layout.Spread(a.Width, title, layout.Line{layout.Plain.Of(h.Scope)}.Cut(a.Width-title.Width()-4)),
		layout.Spread(a.Width, h.Gauge, h.Total),
	}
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
