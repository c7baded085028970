package jinja

import (
	"errors"
	"slices"
)

func (e *Evaluator) execute(body []statement, out []Value) (_ []Value, err error) {
	for _, s := range body {
		if out, err = s.execute(e, out); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (o output) execute(e *Evaluator, out []Value) ([]Value, error) {
	v, err := e.need(o.value)
	return append(out, v), err
}

func (c choice) execute(e *Evaluator, out []Value) ([]Value, error) {
	for _, b := range c {
		v, err := e.need(b.condition)
		if err != nil {
			return nil, err
		}
		if truthy(v) {
			return e.execute(b.body, out)
		}
	}
	return out, nil
}

// eval may give an undefined value.
func (e *Evaluator) eval(x expression) (Value, error) {
	if err := e.Spend(0); err != nil {
		return nil, err
	}
	return x.eval(e)
}

// need is eval for a value that is about to be used.
func (e *Evaluator) need(x expression) (Value, error) { return defined(e.eval(x)) }

func defined(v Value, err error) (Value, error) {
	u, ok := v.(undefined)
	switch {
	case !ok:
		return v, err
	case u.lenient:
		return Text(""), nil
	}
	return nil, u.cause
}

// deferUndefined lets `default` catch a name that is undefined inside another variable.
func deferUndefined(v Value, err error) (Value, error) {
	if cause, ok := errors.AsType[*Error](err); ok && cause.Kind == Undefined {
		return undefined{cause: cause}, nil
	}
	return v, err
}

func (x literal) eval(*Evaluator) (Value, error)    { return x.value, nil }
func (x refused) eval(*Evaluator) (Value, error)    { return nil, unsupported(string(x)) }
func (x variable) eval(e *Evaluator) (Value, error) { return deferUndefined(e.Lookup(string(x))) }

// element evaluates a member of a literal at once; only an undefined name waits until it is read.
func (e *Evaluator) element(x expression) (*Lazy, error) {
	v, err := e.eval(x)
	if err != nil {
		return nil, err
	}
	v, err = defined(v, nil)
	return &Lazy{value: v, err: err}, nil
}

func (x listLiteral) eval(e *Evaluator) (_ Value, err error) {
	list := &List{Items: make([]*Lazy, len(x))}
	for i, item := range x {
		if list.Items[i], err = e.element(item); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (x dictLiteral) eval(e *Evaluator) (Value, error) {
	dict := &Dict{}
	for _, pair := range x {
		key, err := e.need(pair[0])
		if err != nil {
			return nil, err
		}
		if brackets, _ := entriesOf(key); brackets != "" {
			return nil, Errorf(Invalid, "%s cannot be a key", key.typeName())
		}
		value, err := e.element(pair[1])
		if err != nil {
			return nil, err
		}
		dict.Set(key, value)
	}
	return dict, nil
}

func (x negation) eval(e *Evaluator) (Value, error) {
	v, err := e.need(x.operand)
	return Bool(!truthy(v)), err
}

func (x conditional) eval(e *Evaluator) (Value, error) {
	condition, err := e.need(x.condition)
	switch {
	case err != nil:
		return nil, err
	case truthy(condition):
		return e.eval(x.then)
	case x.otherwise == nil:
		return undefined{lenient: true}, nil
	}
	return e.eval(x.otherwise)
}

func (x element) eval(e *Evaluator) (Value, error) {
	target, err := e.eval(x.target)
	if target == (undefined{lenient: true}) {
		return nil, Errorf(Undefined, "an inline `if` with no `else` gave nothing to look into")
	}
	if _, missing := target.(undefined); missing || err != nil {
		return target, err
	}
	key, err := e.need(x.key)
	if err != nil {
		return nil, err
	}
	if x.dotted && isDictMethod(scalarText(key)) {
		return nil, unsupported("the method `" + scalarText(key) + "`")
	}
	if err := e.Spend(len(scalarText(target)) + len(scalarText(key))); err != nil {
		return nil, err
	}
	if item := index(target, key); item != nil {
		return deferUndefined(item.Get())
	}
	owner := target.typeName()
	if name, ok := x.target.(variable); ok {
		owner = string(name)
	}
	return undefined{cause: Errorf(Undefined, "the key %.60s is undefined in %s", quoted(key), owner)}, nil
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

func (x tested) eval(e *Evaluator) (Value, error) {
	v, err := e.eval(x.input)
	if err != nil {
		return nil, err
	}
	if x.name == "defined" || x.name == "undefined" {
		_, missing := v.(undefined)
		return Bool(missing == (x.name == "undefined")), nil
	}
	if x.name != "none" {
		return nil, unsupported("the test `" + x.name + "`")
	}
	v, err = defined(v, nil)
	return Bool(v == Null{}), err
}
