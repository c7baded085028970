package jinja

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
)

type filter struct {
	parameters []string
	required   int
	apply      func(c call) Value
}

// call is one use of a filter. Its arguments are in the order of the parameters, and nil where absent.
type call struct {
	*Evaluator
	input Value
	args  []expression
}

var filters = map[string]filter{
	"default": {[]string{"default_value", "boolean"}, 0, defaultFilter},
	"d":       {[]string{"default_value", "boolean"}, 0, defaultFilter},
	"ternary": {[]string{"true_val", "false_val", "none_val"}, 2, ternaryFilter},
	"bool":    {apply: boolFilter},
	"int":     {[]string{"default"}, 0, intFilter},
	"string":  {apply: func(c call) Value { return Text(c.text(c.input)) }},
	"lower":   {apply: func(c call) Value { return Text(strings.ToLower(c.text(c.input))) }},
	"upper":   {apply: func(c call) Value { return Text(strings.ToUpper(c.text(c.input))) }},
	"trim":    {[]string{"chars"}, 0, trimFilter},
	"replace": {[]string{"old", "new", "count"}, 2, replaceFilter},
	"join":    {[]string{"d"}, 0, joinFilter},
	"split":   {[]string{"sep"}, 0, splitFilter},
	"length":  {apply: func(c call) Value { return Int(len(c.elements(c.input))) }},
	"list":    {apply: func(c call) Value { return &List{Items: c.elements(c.input)} }},
	"select":  {[]string{"", "", ""}, 1, selectFilter},

	"dict2items":    {apply: dict2itemsFilter},
	"regex_escape":  {apply: regexEscapeFilter},
	"regex_replace": {[]string{"pattern", "replacement"}, 1, regexReplaceFilter},

	"lib_utils_oo_oreg_image": {[]string{"oreg_url"}, 1, oregImageFilter},
}

func (x filtered) eval(e *Evaluator) Value {
	input := e.eval(x.input)
	f, ok := filters[x.name]
	if !ok {
		panic(unsupported("the filter `" + x.name + "`"))
	}
	args, ok := f.bind(x.args)
	if !ok {
		panic(badArguments(x.name))
	}
	if u, missing := input.(undefined); missing && x.name != "default" && x.name != "d" {
		if !u.lenient {
			return u
		}
		input = Text("")
	}
	return f.apply(call{e, input, args})
}

func badArguments(name string) *Error {
	return unsupported("the filter `" + name + "` with these arguments")
}

func (f filter) bind(given []argument) ([]expression, bool) {
	args := make([]expression, len(f.parameters))
	for i, arg := range given {
		if arg.keyword != "" {
			i = slices.Index(f.parameters, arg.keyword)
		}
		if i < 0 || i >= len(args) || args[i] != nil {
			return nil, false
		}
		args[i] = arg.value
	}
	return args, !slices.ContainsFunc(args[:f.required], func(x expression) bool { return x == nil })
}

// arg may give an undefined value.
func (c call) arg(i int, fallback Value) Value {
	if c.args[i] == nil {
		return fallback
	}
	return c.eval(c.args[i])
}

func (c call) needArg(i int, fallback Value) Value { return must(defined(c.arg(i, fallback))) }
func (c call) textArg(i int) string                { return c.text(c.needArg(i, Text(""))) }

func defaultFilter(c call) Value {
	ifFalse := truthy(c.needArg(1, Bool(false)))
	if _, missing := c.input.(undefined); missing || ifFalse && !truthy(c.input) {
		return c.arg(0, Text(""))
	}
	return c.input
}

func ternaryFilter(c call) Value {
	if truthy(c.input) {
		return c.arg(0, nil)
	}
	if c.input == (Null{}) {
		if v := c.arg(2, Null{}); v != (Null{}) {
			return v
		}
	}
	return c.arg(1, nil)
}

func boolFilter(c call) Value {
	if _, ok := c.input.(Text); ok {
		return Bool(slices.Contains([]string{"yes", "on", "1", "true"}, strings.ToLower(c.text(c.input))))
	}
	n, _ := number(c.input)
	return Bool(n == 1)
}

var pythonFloat = regexp.MustCompile(`^[-+]?(\d+(_\d+)*\.?|(\d+(_\d+)*)?\.\d+(_\d+)*)([eE][-+]?\d+)?$`)

func intFilter(c call) Value {
	if i, ok := whole(c.input); ok {
		return Int(i)
	}
	if _, ok := c.input.(Opaque); ok {
		panic(unsupported("the filter `int` on " + c.input.typeName()))
	}
	s := strings.TrimSpace(scalarText(c.input))
	c.spend(len(s))
	if !pythonFloat.MatchString(s) {
		return c.arg(0, Int(0))
	}
	s = strings.ReplaceAll(s, "_", "")
	if i, err := strconv.ParseInt(s, 10, 64); err == nil {
		return Int(i)
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || math.Abs(f) >= 1<<63 {
		panic(unsupported("the filter `int` on a huge number"))
	}
	return Int(f)
}

func trimFilter(c call) Value {
	chars := c.needArg(0, Null{})
	if chars == (Null{}) {
		return Text(strings.TrimSpace(c.text(c.input)))
	}
	set, ok := chars.(Text)
	if !ok || len(set) > 256 {
		panic(badArguments("trim"))
	}
	return Text(strings.Trim(c.text(c.input), string(set)))
}

func replaceFilter(c call) Value {
	s, from, to := c.text(c.input), c.textArg(0), c.textArg(1)
	count, ok := whole(c.needArg(2, Int(-1)))
	if !ok {
		panic(badArguments("replace"))
	}
	c.spend(strings.Count(s, from) * len(to))
	return Text(strings.Replace(s, from, to, int(count)))
}

func joinFilter(c call) Value {
	separator, parts := c.textArg(0), seq.MapSlice(c.members(c.input), c.text)
	c.spend(len(parts) * len(separator))
	return Text(strings.Join(parts, separator))
}
