package extract

import "github.com/prune-review/prune-review/kube/internal/wire"

// parameters holds every value that an object gives each name. Scopes are not
// told apart: a pairing too many keeps an image, and one too few loses it.
type parameters struct {
	values map[string][]string
	known  map[binding]bool
}

// binding is one value given to one name.
type binding struct{ name, value string }

func (p *parameters) add(name string, value wire.Value) { p.addText(name, value.String()) }

func (p *parameters) addText(name, value string) {
	if value == "" || p.known[binding{name, value}] {
		return
	}
	if p.values == nil {
		p.values, p.known = map[string][]string{}, map[binding]bool{}
	}
	p.values[name], p.known[binding{name, value}] = append(p.values[name], value), true
}

func templateParameters(template wire.Value, p *parameters) {
	for parameter := range template.Get("parameters").Children() {
		p.add(parameter.Get("name").String(), parameter.Get("value"))
	}
}

// pipelineParameters gathers Tekton's params and Argo's parameters.
func pipelineParameters(object wire.Value, p *parameters) {
	p.add("context.taskRun.namespace", object.Get("metadata", "namespace"))
	p.add("context.pipelineRun.namespace", object.Get("metadata", "namespace"))
	p.add("workflow.namespace", object.Get("metadata", "namespace"))
	descend(object, func(parameter wire.Value) {
		if key := parameter.Key(); string(key) != "params" && string(key) != "parameters" {
			return
		}
		name := parameter.Get("name").String()
		for _, value := range []wire.Value{parameter.Get("value"), parameter.Get("default")} {
			p.add(name, value)
			if value.IsObject() && len(name) <= maxNameBytes {
				for property := range value.Children() {
					p.add(name+"."+string(property.Key()), property)
				}
			}
		}
	})
}
