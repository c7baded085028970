package jinja

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

func (x binary) eval(e *Evaluator) (Value, error) {
	left, err := e.need(x.left)
	if err != nil {
		return nil, err
	}
	if x.operator == "and" || x.operator == "or" {
		if truthy(left) == (x.operator == "or") {
			return left, nil
		}
		return e.eval(x.right)
	}
	right, err := e.need(x.right)
	if err != nil {
		return nil, err
	}
	_, leftText := left.(Text)
	_, rightText := right.(Text)
	if x.operator == "~" || x.operator == "+" && leftText && rightText {
		parts, err := e.texts(left, right)
		return Text(strings.Join(parts, "")), err
	}
	return arithmetic(x.operator, left, right)
}

func (e *Evaluator) texts(values ...Value) (_ []string, err error) {
	texts := make([]string, len(values))
	for i, v := range values {
		if texts[i], err = e.Text(v); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

func arithmetic(operator string, left, right Value) (Value, error) {
	a, leftNumber := number(left)
	b, rightNumber := number(right)
	// Below 2^52 a float holds a whole sum exactly.
	if operator != "+" && operator != "-" || !leftNumber || !rightNumber || math.Abs(a) > 1<<52 || math.Abs(b) > 1<<52 {
		return nil, mismatch(operator, left, right)
	}
	if operator == "-" {
		b = -b
	}
	_, leftWhole := whole(left)
	if _, rightWhole := whole(right); leftWhole && rightWhole {
		return Int(a + b), nil
	}
	return Float(a + b), nil
}

func mismatch(operator string, left, right Value) error {
	return unsupported("`" + operator + "` between " + left.typeName() + " and " + right.typeName())
}

func (x comparison) eval(e *Evaluator) (Value, error) {
	left, err := e.need(x.operands[0])
	if err != nil {
		return nil, err
	}
	for i, operator := range x.operators {
		right, err := e.need(x.operands[i+1])
		if err != nil {
			return nil, err
		}
		if holds, err := e.compare(operator, left, right); err != nil || !holds {
			return Bool(false), err
		}
		left = right
	}
	return Bool(true), nil
}

func (e *Evaluator) compare(operator string, left, right Value) (bool, error) {
	if err := e.Spend(len(scalarText(left)) + len(scalarText(right))); err != nil {
		return false, err
	}
	switch operator {
	case "==", "!=":
		same, err := e.equal(left, right, 0)
		return same == (operator == "=="), err
	case "in", "not in":
		found, err := e.contains(right, left)
		return found == (operator == "in"), err
	}
	order, ok := ordered(left, right)
	switch {
	case !ok:
		return false, mismatch(operator, left, right)
	case order == 0:
		return strings.HasSuffix(operator, "="), nil
	}
	return order < 0 == (operator[0] == '<'), nil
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

func (e *Evaluator) contains(container, wanted Value) (bool, error) {
	switch container := container.(type) {
	case Text:
		if part, ok := wanted.(Text); ok {
			return strings.Contains(string(container), string(part)), nil
		}
	case *Dict:
		return container.get(wanted) != nil, nil
	case *List:
		for _, item := range container.Items {
			if same, err := e.equalElements(item, &Lazy{value: wanted}, 0); same || err != nil {
				return same, err
			}
		}
		return false, nil
	}
	return false, mismatch("in", wanted, container)
}

func (e *Evaluator) equal(left, right Value, depth int) (bool, error) {
	if depth > maxNesting {
		return false, tooDeep()
	}
	a, b, alike := pairElements(left, right)
	if !alike {
		return hashKey(left) == hashKey(right), e.Spend(len(a) + len(scalarText(left)))
	}
	for i := range a {
		if same, err := e.equalElements(a[i], b[i], depth+1); !same || err != nil {
			return false, err
		}
	}
	return true, nil
}

// pairElements lines up the elements of two containers that have the same shape.
func pairElements(left, right Value) (a, b []*Lazy, alike bool) {
	switch left := left.(type) {
	case *List:
		if right, ok := right.(*List); ok {
			return left.Items, right.Items, len(left.Items) == len(right.Items)
		}
	case *Dict:
		if right, ok := right.(*Dict); ok && len(left.keys) == len(right.keys) {
			for _, key := range left.keys {
				a, b = append(a, left.get(key)), append(b, right.get(key))
			}
			return a, b, !slices.Contains(b, nil)
		}
	}
	return nil, nil, false
}

func (e *Evaluator) equalElements(left, right *Lazy, depth int) (bool, error) {
	if err := e.Spend(0); err != nil {
		return false, err
	}
	a, err := left.Get()
	if err != nil {
		return false, err
	}
	b, err := right.Get()
	if err != nil {
		return false, err
	}
	return e.equal(a, b, depth)
}
