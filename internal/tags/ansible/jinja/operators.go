package jinja

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
)

func (x binary) eval(e *Evaluator) Value {
	left := e.need(x.left)
	if x.operator == "and" || x.operator == "or" {
		if truthy(left) == (x.operator == "or") {
			return left
		}
		return e.eval(x.right)
	}
	right := e.need(x.right)
	_, leftText := left.(Text)
	_, rightText := right.(Text)
	if x.operator == "~" || x.operator == "+" && leftText && rightText {
		return Text(e.text(left) + e.text(right))
	}
	return arithmetic(x.operator, left, right)
}

func arithmetic(operator string, left, right Value) Value {
	a, leftNumber := number(left)
	b, rightNumber := number(right)
	// Below 2^52 a float holds a whole sum exactly.
	if operator != "+" && operator != "-" || !leftNumber || !rightNumber || math.Abs(a) > 1<<52 || math.Abs(b) > 1<<52 {
		panic(mismatch(operator, left, right))
	}
	if operator == "-" {
		b = -b
	}
	_, leftWhole := whole(left)
	if _, rightWhole := whole(right); leftWhole && rightWhole {
		return Int(a + b)
	}
	return Float(a + b)
}

func mismatch(operator string, left, right Value) error {
	return unsupported("`" + operator + "` between " + left.typeName() + " and " + right.typeName())
}

func (x comparison) eval(e *Evaluator) Value {
	left := e.need(x.operands[0])
	for i, operator := range x.operators {
		right := e.need(x.operands[i+1])
		if !e.compare(operator, left, right) {
			return Bool(false)
		}
		left = right
	}
	return Bool(true)
}

func (e *Evaluator) compare(operator string, left, right Value) bool {
	e.spend(len(scalarText(left)) + len(scalarText(right)))
	switch operator {
	case "==", "!=":
		return e.equal(left, right, 0) == (operator == "==")
	case "in", "not in":
		return e.contains(right, left) == (operator == "in")
	}
	order, ok := ordered(left, right)
	switch {
	case !ok:
		panic(mismatch(operator, left, right))
	case order == 0:
		return strings.HasSuffix(operator, "=")
	}
	return order < 0 == (operator[0] == '<')
}

func ordered(left, right Value) (int, bool) {
	if a, ok := left.(Text); ok {
		b, ok := right.(Text)
		return cmp.Compare(a, b), ok
	}
	if a, ok := left.(Int); ok {
		if b, ok := right.(Int); ok {
			return cmp.Compare(a, b), true
		}
	}
	a, leftNumber := number(left)
	b, rightNumber := number(right)
	return cmp.Compare(a, b), leftNumber && rightNumber && !math.IsNaN(a+b)
}

func (e *Evaluator) contains(container, wanted Value) bool {
	switch container := container.(type) {
	case Text:
		if part, ok := wanted.(Text); ok {
			return strings.Contains(string(container), string(part))
		}
	case *Dict:
		return container.get(wanted) != nil
	case *List:
		return slices.ContainsFunc(container.Items, func(item *Lazy) bool { return e.equal(must(item.Get()), wanted, 0) })
	}
	panic(mismatch("in", wanted, container))
}

// equal reads no element of two containers that differ in shape.
func (e *Evaluator) equal(left, right Value, depth int) bool {
	if depth > maxNesting {
		panic(tooDeep())
	}
	e.spend(len(scalarText(left)))
	same := func(a, b *Lazy) bool { return e.equal(must(a.Get()), must(b.Get()), depth+1) }
	switch left := left.(type) {
	case *List:
		right, ok := right.(*List)
		return ok && slices.EqualFunc(left.Items, right.Items, same)
	case *Dict:
		right, ok := right.(*Dict)
		if !ok || len(left.keys) != len(right.keys) {
			return false
		}
		e.spend(len(left.keys))
		theirs := seq.MapSlice(left.keys, right.get)
		return !slices.Contains(theirs, nil) && slices.EqualFunc(seq.MapSlice(left.keys, left.get), theirs, same)
	}
	return hashKey(left) == hashKey(right)
}
