package extract

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/wire"
)

const (
	// expansionBudget bounds the bytes that one object's parameters expand to.
	expansionBudget  = 4 << 20
	maxSubstitutions = 16
)

var (
	// placeholder matches ${{X}}, ${X}, ${X:-default}, $(x), {{x}} and $X.
	placeholder = regexp.MustCompile(`\$\{\{(\w+)\}\}|\$\{(\w+)(?::?-([^{}]*))?\}|\$\(([\w.\[\]"'-]+)\)|\{\{\s*([\w.-]+)\s*\}\}|\$(\w+)`)
	// scope is what Tekton and Argo put around a parameter's name.
	scope = regexp.MustCompile(`^(?:inputs\.|workflow\.)?param(?:s|eters)(?:\.|\[["'])|["']\]$`)

	tightenPlaceholders = strings.NewReplacer("{{ ", "{{", " }}", "}}").Replace
)

func hasPlaceholder(text string) bool {
	return strings.Contains(text, "$") || strings.Contains(text, "{{")
}

// parameters holds every value that an object gives each name. Scopes are not
// told apart: a pairing too many keeps an image, and one too few loses it.
type parameters map[string][]string

// with returns p and what gather finds in the object.
func (p parameters) with(gather func(wire.Value, parameters), object wire.Value) parameters {
	more := parameters{}
	maps.Copy(more, p)
	gather(object, more)
	return more
}

func (p parameters) add(name string, value wire.Value) { p.addText(name, value.String()) }

func (p parameters) addText(name, text string) {
	const most = 64 // beyond it, the values are still searched where they stand
	if text != "" && len(p[name]) < most && !slices.Contains(p[name], text) {
		p[name] = append(slices.Clip(p[name]), text)
	}
}

func templateParameters(template wire.Value, p parameters) {
	for parameter := range template.Get("parameters").Children() {
		p.add(parameter.Get("name").String(), parameter.Get("value"))
	}
}

// pipelineParameters gathers Tekton's params and Argo's parameters.
func pipelineParameters(object wire.Value, p parameters) {
	p.add("context.taskRun.namespace", object.Get("metadata", "namespace"))
	p.add("context.pipelineRun.namespace", object.Get("metadata", "namespace"))
	p.add("workflow.namespace", object.Get("metadata", "namespace"))
	descend(object, func(parameter wire.Value) {
		if key := string(parameter.Key()); key != "params" && key != "parameters" {
			return
		}
		name := parameter.Get("name").String()
		for _, value := range []wire.Value{parameter.Get("value"), parameter.Get("default")} {
			p.add(name, value)
			if value.IsObject() {
				for property := range value.Children() {
					p.add(name+"."+string(property.Key()), property)
				}
			}
		}
	})
}

// binding is one value given to one name.
type binding struct{ name, value string }

// expand returns every text that its placeholders can make of text. One with
// no known value stays in it.
func (c cursor) expand(text string) []string {
	if !hasPlaceholder(text) {
		return []string{text}
	}
	texts := c.appendExpanded(nil, text, nil)
	if c.budget < 0 {
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// appendExpanded uses no binding twice on one path, because a parameter is
// often passed on under its own name.
func (c cursor) appendExpanded(texts []string, text string, used []binding) []string {
	if c.budget < 0 || len(used) == maxSubstitutions {
		return append(texts, text)
	}
	for _, match := range placeholder.FindAllStringSubmatch(text, maxSubstitutions) {
		name := scope.ReplaceAllString(cmp.Or(match[1], match[2], match[4], match[5], match[6]), "")
		substituted := false
		for _, value := range c.valuesOf(name, match[3]) {
			if value == match[0] || slices.Contains(used, binding{name, value}) {
				continue
			}
			const stepCost = 256
			if c.budget -= stepCost + len(text) + strings.Count(text, match[0])*len(value); c.budget < 0 {
				break
			}
			substituted = true
			texts = c.appendExpanded(texts, replaceWhole(text, match[0], value), append(used, binding{name, value}))
		}
		if substituted {
			return texts
		}
	}
	return append(texts, text)
}

// replaceWhole leaves $TAGS alone when it replaces $TAG.
func replaceWhole(text, old, value string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		if match == old {
			return value
		}
		return match
	})
}

func (c cursor) valuesOf(name, fallback string) []string {
	values := slices.Clip(c.parameters[name])
	c.budget -= c.env.Len()
	for variable := range c.env.Children() {
		if value := variable.Get("value"); variable.Get("name").Is(name) && len(value.Bytes()) > 0 {
			values = append(values, value.String())
		}
	}
	if len(values) == 0 && fallback != "" {
		return []string{fallback}
	}
	return values
}

// settle returns the one value that text stands for, or nothing.
func (c cursor) settle(text string) string {
	if texts := c.expand(text); len(texts) == 1 && !hasPlaceholder(texts[0]) {
		return texts[0]
	}
	return ""
}
