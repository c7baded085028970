package screen

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/spinner"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/ui/internal/layout"
)

// Header is the review's part of the frame. Title stands where there are no
// tabs, and Scope on the lower border.
type Header struct {
	Title, Scope string
	Status       layout.Span
	Changed      int // the number of the user's changes
	Gauge, Total layout.Line
}

// headerLines gives the tabs a line of their own, unless the terminal is very wide.
func (a *App) headerLines(h Header) []layout.Line {
	const oneLineFrom = 170
	if r, ok := a.top().(*run); ok && !r.deletion.PutBackOnly {
		h.Gauge, h.Total = r.gauge()
	}
	status, gauge := a.status(h), layout.Spread(a.Width, h.Gauge, h.Total)
	room := a.Width - status.Width() - 4
	if len(a.tabs) > 0 && a.Width < oneLineFrom {
		a.places.tabLine, a.places.tabStart = 1, 0
		return []layout.Line{layout.Spread(a.Width, a.identity(room), status), a.tabBar(a.Width), gauge}
	}
	bar := layout.Line{layout.Selected.Of(" " + h.Title + " ")}
	if len(a.tabs) > 0 {
		bar = a.tabBar(room - a.identity(0).Width() - layout.Gutter)
	}
	left := append(a.identity(room-bar.Width()-layout.Gutter), layout.Gap(layout.Gutter))
	a.places.tabLine, a.places.tabStart = 0, layout.Margin+left.Width()
	return []layout.Line{layout.Spread(a.Width, append(left, bar...), status), gauge}
}

func (a *App) status(h Header) (status layout.Line) {
	if h.Changed > 0 {
		h.Status = layout.Caution.Of(text.Number(h.Changed) + " changed by you")
	}
	if h.Status.Text != "" {
		status = layout.Line{h.Status, layout.Gap(layout.Gutter)}
	}
	if a.ReadOnly != "" {
		status = append(status, layout.Caution.Of("read-only"), layout.Gap(layout.Gutter))
	}
	now := a.Clock.Now()
	switch r := a.running(); {
	case a.cached != nil && a.Width < 100: // the mark must not be cut
		return a.cachedStatus()
	case a.cached != nil:
		return append(status, a.cachedStatus()...)
	case r != nil:
		return append(status, layout.Plain.Of("running "+now.Sub(r.began).Truncate(time.Second).String()))
	case a.busy > 0 && now.Sub(a.lastAt) > TypingGap:
		return append(status, layout.Accent.Of(a.spinner()+" working"))
	case a.loaded.IsZero():
		return status
	case now.Sub(a.loaded) < time.Minute:
		return append(status, layout.Faint.Of("read just now"))
	}
	return append(status, layout.Faint.Of("read "+text.Age(now.Sub(a.loaded))+" ago"))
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
