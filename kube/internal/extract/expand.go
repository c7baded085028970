package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	// expansionBudget bounds the bytes that one object's parameters expand to.
	expansionBudget  = 4 << 20
	maxSubstitutions = 16
	// maxNameBytes is longer than any name, so that no huge string is copied many times.
	maxNameBytes = 255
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
	values := slices.Clip(c.parameters.values[name])
	c.budget -= c.env.Len() + len(values)
	for variable := range c.env.Children() {
		if value := variable.Get("value"); variable.Get("name").Is(name) && len(value.Bytes()) > 0 {
			c.budget -= len(value.Bytes())
			values = append(values, value.String())
		}
	}
	if fallback != "" {
		values = append(values, fallback)
	}
	return values
}

// soleValue returns the one value that text stands for, or nothing.
func (c cursor) soleValue(text string) string {
	if texts := c.expand(text); len(texts) == 1 && !hasPlaceholder(texts[0]) {
		return texts[0]
	}
	return ""
}
