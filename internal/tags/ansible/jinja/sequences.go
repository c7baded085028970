package jinja

import (
	"slices"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
)

func listOf(values []Value) *List {
	return &List{Items: seq.MapSlice(values, func(v Value) *Lazy { return &Lazy{value: v} })}
}

// elements lists what Python would iterate over, and reads no element of a list.
func (e *Evaluator) elements(v Value) (items []*Lazy) {
	switch v := v.(type) {
	case *Dict:
		items = listOf(v.keys).Items
	case Text:
		items = seq.MapSlice([]rune(v), func(r rune) *Lazy { return &Lazy{value: Text(r)} })
	case *List:
		items = v.Items
	default:
		panic(Errorf(Invalid, "%s has no elements", v.typeName()))
	}
	e.spend(len(items))
	return items
}

func (e *Evaluator) members(v Value) []Value {
	return seq.MapSlice(e.elements(v), func(item *Lazy) Value { return must(item.Get()) })
}

func (c call) dictInput(name string) *Dict {
	dict, ok := c.input.(*Dict)
	if !ok {
		panic(Errorf(Invalid, "`%s` needs a dict, not %s", name, c.input.typeName()))
	}
	c.spend(len(dict.keys))
	return dict
}

func (c call) textInput(name string) string {
	text, ok := c.input.(Text)
	if !ok {
		panic(Errorf(Invalid, "`%s` needs text, not %s", name, c.input.typeName()))
	}
	c.spend(len(text))
	return string(text)
}

func dict2itemsFilter(c call) Value {
	dict := c.dictInput("dict2items")
	return listOf(seq.MapSlice(dict.keys, func(key Value) Value {
		item := &Dict{}
		item.Set(Text("key"), &Lazy{value: key})
		item.Set(Text("value"), dict.get(key))
		return item
	}))
}

func splitFilter(c call) Value {
	text := c.textInput("split")
	parts := strings.Fields(text)
	if separator := c.needArg(0, Null{}); separator != (Null{}) {
		s, ok := separator.(Text)
		if !ok || s == "" {
			panic(Errorf(Invalid, "`split` needs a separator that is text, and not empty"))
		}
		parts = strings.Split(text, string(s))
	}
	return listOf(seq.MapSlice(parts, func(part string) Value { return Text(part) }))
}

// selectFilter takes a test's name, and then that test's arguments.
func selectFilter(c call) Value {
	var args []argument
	for _, x := range c.args[1:] {
		if x != nil {
			args = append(args, argument{value: x})
		}
	}
	name := c.textArg(0)
	return listOf(slices.DeleteFunc(c.members(c.input), func(v Value) bool { return !c.test(name, v, args) }))
}

func (x slice) eval(e *Evaluator) Value {
	target := e.eval(x.target)
	if u, missing := target.(undefined); missing && !u.lenient {
		return u
	}
	if _, isDict := target.(*Dict); isDict {
		panic(Errorf(Invalid, "a dict cannot be sliced"))
	}
	items := e.elements(target)
	from := e.bound(x.from, 0, len(items))
	part := &List{Items: items[from:max(from, e.bound(x.to, len(items), len(items)))]}
	if _, isText := target.(Text); isText {
		return Text(e.concat(e.members(part)))
	}
	return part
}

// bound gives one end of a slice. A negative one counts from the end.
func (e *Evaluator) bound(x expression, absent, length int) int {
	if x == nil {
		return absent
	}
	i, ok := whole(e.need(x))
	if !ok {
		panic(unsupported("a slice whose ends are not whole numbers"))
	}
	if i < 0 {
		i += int64(length)
	}
	return int(min(max(i, 0), int64(length)))
}

// methods are Python's own, of text and of dicts.
var methods = map[string]filter{
	"split": {[]string{"sep"}, 0, splitFilter},
	"keys":  {apply: func(c call) Value { return listOf(c.dictInput("keys()").keys) }},
}

func (x methodCall) eval(e *Evaluator) Value {
	input := e.need(x.input)
	method, known := methods[x.name]
	args, bound := method.bind(x.args)
	if !known || !bound {
		panic(unsupported("the method `" + x.name + "()`"))
	}
	return method.apply(call{e, input, args})
}
