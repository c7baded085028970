package ui

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/spinner"

	"github.com/prune-review/prune-review/internal/text"
)

const minWidth, minHeight = 60, 16

// view is one screen, between the header and the line of keys.
type view interface {
	// caption gives the title, a note beside it, and lines to go under the body.
	caption() (title, note string, footer []line)
	// draw gives at most height lines, and where they are in the whole.
	draw(width, height int) (body []line, position string)
	actions() []action
}

// heading is the review's part of the header: two lines, each with two ends.
type heading struct {
	title, scope string
	status       span
	changed      int // the number of the user's changes
	gauge, tally line
}

// notice answers the last key, and stays until the next.
type notice struct {
	tone    tone
	message string
}

func (a *app) tell(format string, args ...any) {
	a.notice = notice{accent, fmt.Sprintf(format, args...)}
}

func (a *app) warn(format string, args ...any) {
	a.notice = notice{caution, fmt.Sprintf(format, args...)}
}

func (a *app) tooSmall() bool { return a.width < minWidth || a.height < minHeight }

// View implements tea.Model.
func (a *app) View() string {
	if a.width == 0 {
		return ""
	}
	lines := a.frame()
	rows := make([]string, min(len(lines), a.height))
	for i := range rows {
		rows[i] = lines[i].cut(a.width).render()
	}
	if a.prompt != nil && !a.tooSmall() {
		rows[len(rows)-1] = a.prompt.render(a.width)
	}
	return strings.Join(rows, "\n")
}

func (a *app) frame() []line {
	if a.tooSmall() {
		s := sheet{width: a.width}
		s.say(plain, fmt.Sprintf("This terminal is too small: %dx%d. Make it at least %dx%d, or press q to quit.", a.width, a.height, minWidth, minHeight))
		return s.lines
	}
	title, note, footer := a.top().caption()
	lines := append(a.header(), rule(a.width, title, note))
	if footer = a.withNotice(footer); footer != nil {
		footer = append(footer, rule(a.width, "", ""))
	}
	height := a.height - len(lines) - len(footer) - 2
	body, position := a.top().draw(a.width, height)
	lines = append(append(lines, body...), make([]line, height-len(body))...)
	lines = append(append(lines, rule(a.width, "", position)), footer...)
	return append(lines, hints(a.width, a.top().actions()))
}

// withNotice writes the notice over the end of the footer.
func (a *app) withNotice(footer []line) []line {
	n := a.notice
	if n.message == "" && a.prompt != nil {
		n = notice{plain, a.prompt.help}
	}
	if n.message == "" {
		return footer
	}
	s := sheet{width: a.width}
	s.say(n.tone, n.message)
	lines := a.fitFooter(s.lines)
	return append(footer[:max(0, len(footer)-len(lines))], lines...)
}

// fitFooter drops the lines that would crowd the body out.
func (a *app) fitFooter(lines []line) []line { return lines[:min(len(lines), a.height-minHeight/2-2)] }

func (a *app) header() []line {
	h, status := a.heading(), line{}
	if a.readOnly != "" {
		status = line{caution.of("read-only"), gap(gutter)}
	}
	switch r := a.running(); {
	case r != nil:
		status = append(status, plain.of("running "+a.clock.now().Sub(r.began).Truncate(time.Second).String()))
	case a.busy > 0 && a.clock.now().Sub(a.lastAt) > typingGap:
		status = append(status, accent.of(a.spinner()+" working"))
	case a.loaded.IsZero():
	case a.clock.now().Sub(a.loaded) < time.Minute:
		status = append(status, faint.of("loaded just now"))
	default:
		status = append(status, faint.of("loaded "+text.Age(a.clock.now().Sub(a.loaded))+" ago"))
	}
	if r, ok := a.top().(*run); ok {
		h.gauge, h.tally = r.gauge()
	}
	if h.changed > 0 {
		h.status = caution.of(text.Number(h.changed) + " changed by you")
	}
	title := line{strong.of(h.title), gap(gutter), h.status}
	return []line{
		spread(a.width, a.identity(a.width-status.width()-4), status),
		spread(a.width, title, line{plain.of(h.scope)}.cut(a.width-title.width()-4)),
		spread(a.width, h.gauge, h.tally),
	}
}

// identity names the program, and as much of the cluster and the user as fits.
func (a *app) identity(room int) line {
	l := line{accent.of("prune-review"), gap(gutter), strong.of(a.clusterName())}
	add := func(s span) {
		if l.width()+gutter+s.width() <= room {
			l = append(l, gap(gutter), s)
		}
	}
	if a.host() != a.clusterName() {
		add(plain.of(a.host()))
	}
	if a.cluster.User != "" {
		add(plain.of("as " + a.cluster.User))
	}
	return l
}

// clusterName is the context, unless oc login made it up from the namespace,
// the host and the user.
func (a *app) clusterName() string {
	if strings.Count(a.cluster.Context, "/") >= 2 {
		return cmp.Or(a.host(), a.cluster.Context)
	}
	return cmp.Or(a.cluster.Context, a.host())
}

func (a *app) host() string {
	if u, err := url.Parse(a.cluster.Server); err == nil && u.Host != "" {
		return u.Host
	}
	return a.cluster.Server
}

func (a *app) spinner() string {
	s := spinner.MiniDot
	return s.Frames[a.clock.now().UnixNano()/int64(s.FPS)%int64(len(s.Frames))]
}
