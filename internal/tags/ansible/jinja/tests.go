package jinja

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func (x tested) eval(e *Evaluator) Value { return Bool(e.test(x.name, e.eval(x.input), x.args)) }

func (e *Evaluator) test(name string, v Value, args []argument) bool {
	_, missing := v.(undefined)
	switch {
	case name == "version":
		return e.versionTest(must(defined(v)), args)
	case len(args) > 0:
	case name == "defined":
		return !missing
	case name == "undefined":
		return missing
	case name == "none":
		return must(defined(v)) == Null{}
	}
	panic(unsupported("the test `" + name + "`"))
}

var (
	versionPart = regexp.MustCompile(`\d+|[a-z]+|[^\da-z.]+`)
	// versionOrders holds, for each operator, the outcomes of a comparison that satisfy it.
	versionOrders = map[string][]int{
		"==": {0}, "=": {0}, "eq": {0}, "!=": {-1, 1}, "<>": {-1, 1}, "ne": {-1, 1},
		"<": {-1}, "lt": {-1}, "<=": {-1, 0}, "le": {-1, 0},
		">": {1}, "gt": {1}, ">=": {0, 1}, "ge": {0, 1},
	}
)

// versionTest is Ansible's default, loose comparison.
func (e *Evaluator) versionTest(v Value, given []argument) bool {
	args, bound := filter{parameters: []string{"version", "operator"}, required: 1}.bind(given)
	if !bound {
		panic(unsupported("the test `version` with these arguments"))
	}
	c := call{e, v, args}
	left, right := c.text(v), c.textArg(0)
	orders := versionOrders[c.text(c.needArg(1, Text("eq")))]
	if left == "" || right == "" || orders == nil {
		panic(Errorf(Invalid, "the test `version` needs two versions, and an operator such as '>='"))
	}
	return slices.Contains(orders, slices.CompareFunc(versionPart.FindAllString(left, -1), versionPart.FindAllString(right, -1), compareVersionParts))
}

func compareVersionParts(left, right string) int {
	value := func(part string) Value {
		if strings.Trim(part, "0123456789") != "" {
			return Text(part)
		}
		n, err := strconv.ParseInt(part, 10, 64)
		if err != nil {
			panic(unsupported("the test `version` on a huge number"))
		}
		return Int(n)
	}
	order, comparable := ordered(value(left), value(right))
	if !comparable {
		panic(Errorf(Invalid, "the test `version` cannot compare %.20q with %.20q", left, right))
	}
	return order
}
