package jinja

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type filter struct {
	parameters []string
	required   int
	apply      func(c call) (Value, error)
}

// call is one use of a filter. Its arguments are in the order of the parameters, and nil where absent.
type call struct {
	*Evaluator
	input Value
	args  []expression
}

func filterNamed(name string) (filter, bool) {
	switch name {
	case "default", "d":
		return filter{[]string{"default_value", "boolean"}, 0, defaultFilter}, true
	case "ternary":
		return filter{[]string{"true_val", "false_val", "none_val"}, 2, ternaryFilter}, true
	case "bool":
		return filter{apply: boolFilter}, true
	case "int":
		return filter{[]string{"default"}, 0, intFilter}, true
	case "string":
		return filter{apply: textFilter(func(s string) string { return s })}, true
	case "lower":
		return filter{apply: textFilter(strings.ToLower)}, true
	case "upper":
		return filter{apply: textFilter(strings.ToUpper)}, true
	case "trim":
		return filter{[]string{"chars"}, 0, trimFilter}, true
	case "replace":
		return filter{[]string{"old", "new", "count"}, 2, replaceFilter}, true
	case "join":
		return filter{[]string{"d"}, 0, joinFilter}, true
	}
	return filter{}, false
}

func (x filtered) eval(e *Evaluator) (Value, error) {
	input, err := e.eval(x.input)
	if err != nil {
		return nil, err
	}
	f, ok := filterNamed(x.name)
	if !ok {
		return nil, unsupported("the filter `" + x.name + "`")
	}
	args, ok := f.bind(x.args)
	if !ok {
		return nil, unsupported("the filter `" + x.name + "` with these arguments")
	}
	if u, missing := input.(undefined); missing && x.name != "default" && x.name != "d" {
		if !u.lenient {
			return u, nil
		}
		input = Text("")
	}
	return f.apply(call{e, input, args})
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

func (c call) arg(i int, fallback Value) (Value, error) {
	if c.args[i] == nil {
		return fallback, nil
	}
	return c.eval(c.args[i])
}

// textArgs gives the first n arguments as text; an absent one is empty.
func (c call) textArgs(n int) (_ []string, err error) {
	values := make([]Value, n)
	for i := range values {
		if values[i], err = defined(c.arg(i, Text(""))); err != nil {
			return nil, err
		}
	}
	return c.texts(values...)
}

func defaultFilter(c call) (Value, error) {
	ifFalse, err := defined(c.arg(1, Bool(false)))
	if err != nil {
		return nil, err
	}
	if _, missing := c.input.(undefined); missing || truthy(ifFalse) && !truthy(c.input) {
		return c.arg(0, Text(""))
	}
	return c.input, nil
}

func ternaryFilter(c call) (Value, error) {
	if truthy(c.input) {
		return c.arg(0, nil)
	}
	if c.input == (Null{}) {
		if v, err := c.arg(2, Null{}); v != (Null{}) {
			return v, err
		}
	}
	return c.arg(1, nil)
}

func boolFilter(c call) (Value, error) {
	if s, ok := c.input.(Text); ok {
		return Bool(slices.Contains([]string{"yes", "on", "1", "true"}, strings.ToLower(string(s)))), c.Spend(len(s))
	}
	n, _ := number(c.input)
	return Bool(n == 1), nil
}

var pythonFloat = regexp.MustCompile(`^[-+]?(\d+(_\d+)*\.?|(\d+(_\d+)*)?\.\d+(_\d+)*)([eE][-+]?\d+)?$`)

func intFilter(c call) (Value, error) {
	if i, ok := whole(c.input); ok {
		return Int(i), nil
	}
	if _, ok := c.input.(Opaque); ok {
		return nil, unsupported("the filter `int` on " + c.input.typeName())
	}
	s := strings.TrimSpace(scalarText(c.input))
	if err := c.Spend(len(s)); err != nil {
		return nil, err
	}
	if !pythonFloat.MatchString(s) {
		return c.arg(0, Int(0))
	}
	s = strings.ReplaceAll(s, "_", "")
	if i, err := strconv.ParseInt(s, 10, 64); err == nil {
		return Int(i), nil
	}
	f, err := strconv.ParseFloat(s, 64)
	if err != nil || math.Abs(f) >= 1<<63 {
		return nil, unsupported("the filter `int` on a huge number")
	}
	return Int(f), nil
}

func textFilter(change func(string) string) func(call) (Value, error) {
	return func(c call) (Value, error) {
		s, err := c.Text(c.input)
		return Text(change(s)), err
	}
}

func trimFilter(c call) (Value, error) {
	chars, err := defined(c.arg(0, Null{}))
	if err != nil {
		return nil, err
	}
	if chars == (Null{}) {
		return textFilter(strings.TrimSpace)(c)
	}
	set, ok := chars.(Text)
	if !ok || len(set) > 256 {
		return nil, unsupported("the filter `trim` with these arguments")
	}
	return textFilter(func(s string) string { return strings.Trim(s, string(set)) })(c)
}

func replaceFilter(c call) (Value, error) {
	s, err := c.Text(c.input)
	if err != nil {
		return nil, err
	}
	pair, err := c.textArgs(2)
	if err != nil {
		return nil, err
	}
	limit, err := defined(c.arg(2, Int(-1)))
	if err != nil {
		return nil, err
	}
	count, ok := whole(limit)
	if !ok {
		return nil, unsupported("the filter `replace` with these arguments")
	}
	if err := c.Spend(strings.Count(s, pair[0]) * len(pair[1])); err != nil {
		return nil, err
	}
	return Text(strings.Replace(s, pair[0], pair[1], int(count))), nil
}

func joinFilter(c call) (Value, error) {
	separator, err := c.textArgs(1)
	if err != nil {
		return nil, err
	}
	items, err := members(c.input)
	if err != nil {
		return nil, err
	}
	parts, err := c.texts(items...)
	if err != nil {
		return nil, err
	}
	if err := c.Spend(len(parts) * len(separator[0])); err != nil {
		return nil, err
	}
	return Text(strings.Join(parts, separator[0])), nil
}

// members lists what Python would iterate over.
func members(v Value) (items []Value, err error) {
	switch v := v.(type) {
	case *Dict:
		return v.keys, nil
	case Text:
		for _, r := range v {
			items = append(items, Text(r))
		}
		return items, nil
	case *List:
		items = make([]Value, len(v.Items))
		for i, item := range v.Items {
			if items[i], err = item.Get(); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	return nil, Errorf(Invalid, "cannot join %s", v.typeName())
}
