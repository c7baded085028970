package jinja

import (
	"errors"
	"strings"
	"testing"
)

// The agreement with Ansible is tested in package ansible, with real files of variables.

func evaluator(variables map[string]string) *Evaluator {
	e := &Evaluator{}
	e.Lookup = func(name string) (Value, error) {
		text, ok := variables[name]
		if !ok {
			return nil, Errorf(Undefined, "%s is undefined", name)
		}
		return Text(text), nil
	}
	return e
}

func TestRefusalsNameTheConstruct(t *testing.T) {
	tests := []struct {
		template string
		kind     Kind
		want     string
	}{
		{"{{ lookup('pipe', 'date') }}", Unsupported, "`lookup()`"},
		{"{{ query('file', 'a') | first }}", Unsupported, "`query()`"},
		{"{{ lookup('env', 'TAG') | default('a') }}", Unsupported, "`lookup()`"},
		{"{{ tag | regex_replace('(?<=v)1', '') }}", Unsupported, "filter `regex_replace`"},
		{"{{ tag | regex_replace('(.*)', 'x') }}", Unsupported, "filter `regex_replace`"},
		{"{{ tag | regex_replace('1{,2}', 'x') }}", Unsupported, "filter `regex_replace`"},
		{"{{ 'é' | regex_replace('a', 'x') }}", Unsupported, "filter `regex_replace`"},
		{"{{ absent | mandatory | default('a') }}", Unsupported, "filter `mandatory`"},
		{"{{ tag | community.general.dict }}", Unsupported, "filter `community.general.dict`"},
		{"{{ tag | int(base=16) }}", Unsupported, "filter `int` with these arguments"},
		{"{{ tag | replace('a') }}", Unsupported, "filter `replace` with these arguments"},
		{"{{ tag is version('2', '>=', strict=true) }}", Unsupported, "test `version`"},
		{"{{ tag is sameas true }}", Unsupported, "test `sameas`"},
		{"{{ tag is string }}", Unsupported, "test `string`"},
		{"{{ tag.rsplit('.')[0] }}", Unsupported, "method `rsplit()`"},
		{"{{ {'items': 1}.items }}", Unsupported, "method `items`"},
		{"{{ tag[::2] }}", Unsupported, "a slice"},
		{"{{ 2 * 3 }}", Unsupported, "`*`"},
		{`{% if 'a\n' %}{% endif %}`, Unsupported, "backslash"},
		{"{% for a in tag %}{% endfor %}", Unsupported, "{% for %}"},
		{"{% include 'other.j2' %}", Unsupported, "{% include %}"},
		{"{{ tag", Invalid, "}}"},
		{"{{ 'tag }}", Invalid, "closing '"},
		{"{# tag", Invalid, "#}"},
		{"{% raw %}", Invalid, "endraw"},
		{"{{ $tag }}", Invalid, `"$"`},
		{"{{ }}", Invalid, "a value"},
		{"{% if 1 %}{% else %}{% else %}{% endif %}", Invalid, "endif"},
		{"{{ {[]: 1} }}", Invalid, "cannot be a key"},
		{"{{ " + strings.Repeat("(", 5000) + " }}", Limit, "nesting"},
		{"{{ " + strings.Repeat("not ", 5000) + "1 }}", Limit, "nesting"},
		{"{{ 1" + strings.Repeat(" ~ 1", 5000) + " }}", Limit, "nesting"},
		{"{{ 1" + strings.Repeat(" | int", 5000) + " }}", Limit, "nesting"},
		{strings.Repeat("{% if 1 %}", 5000), Limit, "nesting"},
		{"{{ 'aaaa'" + strings.Repeat(" | replace('a', 'aaaaaaaaaaaaaaaa')", 20) + " }}", Limit, "4 MiB"},
		{"{{ long | join(long) }}", Limit, "4 MiB"},
	}
	for _, test := range tests {
		t.Run(test.template[:min(50, len(test.template))], func(t *testing.T) {
			got, err := evaluator(map[string]string{"tag": "1.2", "long": strings.Repeat("a", 10_000)}).Render(test.template)
			cause, ok := errors.AsType[*Error](err)
			if !ok || cause.Kind != test.kind || !strings.Contains(cause.Message, test.want) {
				t.Errorf("got %q and the error %v, want an error of kind %s that says %s", got, err, test.kind, test.want)
			}
		})
	}
}

func TestWhatIsNotNeededIsNotEvaluated(t *testing.T) {
	for _, template := range []string{
		"{{ tag | default(lookup('pipe', 'date')) }}",
		"{{ tag if true else tag | regex_replace('a') }}",
		"{{ tag or tag[1:] }}",
		"{{ true | ternary(tag, tag.split('.')) }}",
		"{% if false %}{{ 2 ** 8 }}{% else %}{{ tag }}{% endif %}",
	} {
		if got, err := evaluator(map[string]string{"tag": "1.2"}).Render(template); got != "1.2" || err != nil {
			t.Errorf("%s gave %q, %v; want 1.2", template, got, err)
		}
	}
}

func TestEvaluateConvertsTextBack(t *testing.T) {
	tests := []struct{ template, want, wantNative string }{
		{"{{ 'False' }}", "a boolean", "text"},
		{"{% if 1 %}True{% endif %}", "a boolean", "text"},
		{"{{ 'false' }}", "text", "text"},
		{"{{ false | string }}", "text", "text"},
		{"{{ 1 + 1 }}", "text", "a number"},
		{"{{ none }}", "text", "null"},
		{"[{{ 1 }}, 'a', None]", "a list", "text"},
		{"{'a': {{ -1 }}}", "a dict", "text"},
		{"[{{ 'name' }}]", "text", "text"},
		{"[{{ '::1' }}]:5000/a", "text", "text"},
	}
	for _, test := range tests {
		for native, want := range map[bool]string{false: test.want, true: test.wantNative} {
			e := evaluator(nil)
			e.Native = native
			if got, err := e.Evaluate(test.template); err != nil || got.typeName() != want {
				t.Errorf("%s with Native %t gave %#v, %v; want %s", test.template, native, got, err, want)
			}
		}
	}
}

func FuzzEvaluate(f *testing.F) {
	for _, seed := range []string{
		"{{ a | default('x', true) ~ b.c[0] if a in ['x', 1.5] and not b else {'k': (1, 2)} }}",
		"{%- if a is defined -%} x {% elif 1 < 2 <= 3 %}{# c #}{% else %}{% raw %}{{{% endraw %}{% endif %}",
		"{{ a | replace('a', 'b', 1) | trim('b') | join(',') | int(3) | bool | ternary(1, 2, 3) | upper }}",
		"[{{ -1 }}, {'a': None}]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		e := evaluator(map[string]string{"a": "x", "b": ""})
		v, err := e.Evaluate(template)
		var text string
		if err == nil {
			text, err = e.Text(v)
		}
		if _, ours := errors.AsType[*Error](err); err != nil && !ours || len(text) > 4*maxWork {
			t.Fatalf("got %d bytes and the error %#v", len(text), err)
		}
		if plain, err := evaluator(nil).Render(template); !IsTemplate(template) && (plain != template || err != nil) {
			t.Fatalf("plain text became %q, %v", plain, err)
		}
	})
}
