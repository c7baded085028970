package ansible

import (
	"errors"
	"fmt"
	"slices"

	"github.com/prune-review/prune-review/internal/tags/ansible/jinja"
	"github.com/prune-review/prune-review/model"
)

// requests resolves each variable of the role that names an image.
func (l *loader) requests(ro role, overrides scope) []model.Request {
	var requests []model.Request
	s := append(scope{ro.defaults}, overrides...)
	for _, name := range ro.defaults.names() {
		for _, v := range l.variablesOf(name, s) {
			requests = append(requests, l.request(ro, v, s))
		}
	}
	return requests
}

func (l *loader) request(ro role, v variables, s scope) model.Request {
	r := newResolver(s)
	text, err := r.reference(v)
	request := model.Request{Text: abridge(text), Origin: model.Origin{Role: ro.name, Variable: v.first}, Chain: r.chain()}
	l.warn(r.retypingWarnings(text)...)
	l.warn(r.roleVarsWarnings(ro)...)
	if err == nil && l.StrictLayers {
		err = r.checkLayers()
	}
	if err != nil {
		rule := model.Rule("layers-disagree")
		if cause, ok := errors.AsType[*jinja.Error](err); ok {
			rule = model.Rule(cause.Kind)
		}
		request.Answer = new(model.NewAnswer(model.TagUnresolvable, rule, err.Error()))
		return request
	}
	native := newResolver(s)
	native.Native = true
	if other, err := native.reference(v); err != nil || other != text {
		l.warn(fmt.Sprintf("%s is %s up to ansible-core 2.18, but %s in 2.19 and later, which keep the types of templates: use `| bool`, `| int` or `| string` in its chain",
			request.Origin, request.Text, outcome(other, err)))
	}
	return request
}

func outcome(text string, err error) string {
	if err != nil {
		return "an error (" + err.Error() + ")"
	}
	return fmt.Sprintf("%q", abridge(text))
}

// roleVarsWarnings tells of names that the role's vars folder sets too. Where
// that ranks depends on how a play passes our other layers, which we cannot see.
func (r *resolver) roleVarsWarnings(ro role) (warnings []string) {
	names := slices.Clone(r.undefined)
	for _, rd := range r.reads {
		names = append(names, rd.name)
	}
	for _, name := range names {
		for _, d := range ro.vars[name] {
			warnings = append(warnings, fmt.Sprintf("%s: %s is not applied, since only a role's defaults are a layer; a play may resolve it otherwise", d.source(), name))
		}
	}
	return warnings
}

// checkLayers fails if another file of the same folder gives a variable that was read another value.
func (r *resolver) checkLayers() error {
	for _, rd := range r.reads {
		rivals := r.scope.layerOf(rd.name)[rd.name]
		for _, rival := range rivals {
			if rival.file == rd.file {
				continue
			}
			if ours, theirs := r.outcomeOf(rd.definition), r.outcomeOf(rival); ours != theirs {
				return fmt.Errorf("files of one folder disagree on %s: it is %s in %s and %s in %s", rd.name, ours, rd.source(), theirs, rival.source())
			}
		}
	}
	return nil
}

// outcomeOf resolves a definition as though it had won.
func (r *resolver) outcomeOf(d definition) string {
	text, err := newResolver(append(slices.Clip(r.scope), layer{d.name: {d}})).text(d.name)
	if cause, ok := errors.AsType[*jinja.Error](err); ok {
		// Two copies of one broken definition agree.
		return fmt.Sprintf("unresolvable (%s: %s)", written(d.node), cause.Message)
	}
	return fmt.Sprintf("%q", text)
}
