package images

import (
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/prune"
	"github.com/prune-review/prune-review/ui/internal/keys"
	"github.com/prune-review/prune-review/ui/internal/layout"
	"github.com/prune-review/prune-review/ui/internal/screen"
)

var (
	forEveryone    = keys.New("e", "pin it for everyone, on the stream")
	forThisMachine = keys.New("m", "pin it for this machine", "m", "enter")
)

// placePin asks where a pin goes, if there is a choice.
func (r *reviewer) placePin(e prune.Entry, pin model.Pin) {
	row := r.review.Row(e)
	if r.config.PinOnStream == nil || row.Tag == "" || r.review.Policy().IgnoreTeamPins {
		r.savePin(e, pin)
		return
	}
	r.app.Push(&screen.Page{
		Title: "Pin " + revisionName(row),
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

func (r *reviewer) pinOnStream(pin model.Pin) {
	r.app.Await(r.app.Uninterrupted(func() screen.Update {
		if err := r.config.PinOnStream(r.app.Context, pin); err != nil {
			return func() { r.app.Warn("Not pinned: %v", err) }
		}
		return func() { r.reloadThen(func() { r.app.Tell("Pinned on the stream, for everyone.") }) }
	}))
}
