package jinja

import (
	"errors"
	"slices"

	"github.com/prune-review/prune-review/internal/seq"
)

func (e *Evaluator) execute(body []statement, out []Value) []Value {
	for _, s := range body {
		out = s.execute(e, out)
	}
	return out
}

func (o output) execute(e *Evaluator, out []Value) []Value { return append(out, e.need(o.value)) }

func (c choice) execute(e *Evaluator, out []Value) []Value {
	for _, b := range c {
		if truthy(e.need(b.condition)) {
			return e.execute(b.body, out)
		}
	}
	return out
}

// eval may give an undefined value.
func (e *Evaluator) eval(x expression) Value {
	e.spend(0)
	return x.eval(e)
}

// need is eval for a value that is about to be used.
func (e *Evaluator) need(x expression) Value { return must(defined(e.eval(x))) }

func defined(v Value) (Value, error) {
	u, ok := v.(undefined)
	switch {
	case !ok:
		return v, nil
	case u.lenient:
		return Text(""), nil
	}
	return nil, u.cause
}

// deferUndefined lets `default` catch a name that is undefined inside another variable.
func deferUndefined(v Value, err error) Value {
	if cause, ok := errors.AsType[*Error](err); ok && cause.Kind == Undefined {
		return undefined{cause: cause}
	}
	return must(v, err)
}

func (x literal) eval(*Evaluator) Value    { return x.value }
func (x refused) eval(*Evaluator) Value    { panic(unsupported(string(x))) }
func (x variable) eval(e *Evaluator) Value { return deferUndefined(e.Lookup(string(x))) }
func (x negation) eval(e *Evaluator) Value { return Bool(!truthy(e.need(x.operand))) }

// element evaluates a member of a literal at once; only an undefined name waits until it is read.
func (e *Evaluator) element(x expression) *Lazy {
	v, err := defined(e.eval(x))
	return &Lazy{value: v, err: err}
}

func (x listLiteral) eval(e *Evaluator) Value { return &List{Items: seq.MapSlice(x, e.element)} }

func (x dictLiteral) eval(e *Evaluator) Value {
	dict := &Dict{}
	for _, pair := range x {
		key := e.need(pair[0])
		if brackets, _ := entriesOf(key); brackets != "" {
			panic(Errorf(Invalid, "%s cannot be a key", key.typeName()))
		}
		dict.Set(key, e.element(pair[1]))
	}
	return dict
}

func (x conditional) eval(e *Evaluator) Value {
	switch {
	case truthy(e.need(x.condition)):
		return e.eval(x.then)
	case x.otherwise == nil:
		return undefined{lenient: true}
	}
	return e.eval(x.otherwise)
}

func (x element) eval(e *Evaluator) Value {
	target := e.eval(x.target)
	if target == (undefined{lenient: true}) {
		panic(Errorf(Undefined, "an inline `if` with no `else` gave nothing to look into"))
	}
	if _, missing := target.(undefined); missing {
		return target
	}
	key := e.need(x.key)
	if x.dotted && isDictMethod(scalarText(key)) {
		panic(unsupported("the method `" + scalarText(key) + "`"))
	}
	e.spend(len(scalarText(target)) + len(scalarText(key)))
	if item := index(target, key); item != nil {
		return deferUndefined(item.Get())
	}
	owner := target.typeName()
	if name, ok := x.target.(variable); ok {
		owner = string(name)
	}
	return undefined{cause: Errorf(Undefined, "the key %.60s is undefined in %s", quoted(key), owner)}
}

// isDictMethod lists the names for which Jinja's d.name gives Python's method, even if d has that key.
func isDictMethod(name string) bool {
	return slices.Contains([]string{"clear", "copy", "fromkeys", "get", "items", "keys", "pop", "popitem", "setdefault", "update", "values"}, name)
}

func index(target, key Value) *Lazy {
	switch target := target.(type) {
	case *Dict:
		return target.get(key)
	case *List:
		if i, ok := position(key, len(target.Items)); ok {
			return target.Items[i]
		}
	case Text:
		runes := []rune(target)
		if i, ok := position(key, len(runes)); ok {
			return &Lazy{value: Text(runes[i])}
		}
	}
	return nil
}

func position(key Value, length int) (int64, bool) {
	i, ok := whole(key)
	if i < 0 {
		i += int64(length)
	}
	return i, ok && i >= 0 && i < int64(length)
}
