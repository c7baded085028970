package images

import (
	"slices"

	"github.com/prune-review/prune-review/internal/text"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/content"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

var (
	forEveryone    = keys.New("e", "pin it for everyone, on the stream")
	forThisMachine = keys.New("m", "pin it for this machine", "m", "enter")
)

func (r *reviewer) pin(id int) {
	e := prune.Entry(id)
	switch {
	case r.config.Pin == nil:
		r.app.Warn("This review cannot save pins.")
	case !r.listed.entries || id == sharedRow:
		r.app.Tell("A pin holds one revision. Open a stream first, or press space to keep all of it this time.")
	case hasRule(r.review.Rules(e), model.RulePinned):
		r.app.Tell("It is pinned already. To unpin it, take the pin out of its file or its stream's annotation.")
	default:
		row := r.review.Row(e)
		r.app.Ask(screen.Prompt{
			Label: "Reason:", Help: "Pin " + content.RevisionName(row) + ". Say why it must stay, for whoever finds the pin.",
			Accept: func(reason string) {
				r.placePin(e, model.Pin{Ref: text.PinRef(row.Stream, row.Tag, row.Digest), Reason: reason})
			},
		}, "")
	}
}

// placePin asks where a pin goes, if there is a choice.
func (r *reviewer) placePin(e prune.Entry, pin model.Pin) {
	row := r.review.Row(e)
	if r.config.PinOnStream == nil || row.Tag == "" || r.review.Policy().IgnoreTeamPins {
		r.savePin(e, pin)
		return
	}
	r.app.Push(&screen.Page{
		Title: "Pin " + content.RevisionName(row),
		Keys: []keys.Action{
			forEveryone.Does("for everyone", func() { r.app.Pop(); r.pinOnStream(pin) }),
			forThisMachine.Does("for this machine", func() { r.app.Pop(); r.savePin(e, pin) }),
			r.app.Back(),
		},
		Fixed: func(s *layout.Block) {
			s.BlankLine()
			s.Paragraph(layout.Strong, "Who is the pin for?")
			s.BlankLine()
			s.Labelled(layout.Accent.Of("e"), layout.Plain, "Everyone. It is written on the stream "+row.Stream.String()+
				", in the annotation "+model.KeepAnnotation+", where every run finds it.")
			s.Labelled(layout.Accent.Of("m"), layout.Plain, "This machine. It is written to your pins file, which a nightly job and your colleagues do not read.")
		},
	})
}

func (r *reviewer) savePin(e prune.Entry, pin model.Pin) {
	review := r.review
	r.app.Await(r.app.Uninterrupted(func() screen.Update {
		file, err := r.config.Pin(pin)
		if err != nil {
			return func() { r.app.Warn("Not pinned: %v", err) }
		}
		policy := review.Policy()
		policy.Pins = append(slices.Clip(policy.Pins), pin)
		next := review.WithPolicy(policy)
		analysed, o := r.analyse(next), editResult{did: "Pinned in " + file + "."}
		if next.AtRisk(e) {
			o.warning = "But " + prunerDeletes(next.Snapshot(), "it") + " " + r.adapt("`prune-review protect` stops that.")
		}
		return func() {
			r.setReview(next)
			r.analysis = analysed
			r.tellResult(o, review.Summary().FreedBytes, "")
		}
	}))
}

func (r *reviewer) pinOnStream(pin model.Pin) {
	r.app.Await(r.app.Uninterrupted(func() screen.Update {
		if err := r.config.PinOnStream(r.app.Context, pin); err != nil {
			return func() { r.app.Warn("Not pinned: %v", err) }
		}
		return func() { r.reloadThen(func() { r.app.Tell("Pinned on the stream, for everyone.") }) }
	}))
}
