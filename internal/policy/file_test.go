package policy

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

func TestReadOfVersion1(t *testing.T) {
	got, err := ReadFor(sample("policy.yaml"), false)
	fixture.Must(t, err)
	fixture.Same(t, File{
		KeepTagRevisions: new(5), KeepYoungerThan: new(model.Duration(2 * day)), SkipKinds: []string{"widgets.acme.example"},
		Rules: []model.TagRule{
			{Streams: []model.Glob{"shop/base"}, Tags: []model.Glob{"1.10", "on"}},
			{
				Streams: []model.Glob{"ci-*"}, Tags: []model.Glob{"commit-*"},
				KeepTags: new(10), KeepTagsYoungerThan: new(model.Duration(14 * day)), KeepTagRevisions: new(1),
			},
		},
		Pins: []model.Pin{
			{Ref: "shop/api@sha256:9f2c41d07ab3", Reason: "évidence for the audit", Until: time.Date(2027, 6, 30, 0, 0, 0, 0, time.UTC)},
			{Ref: "shop/api:v1.*"},
		},
	}, got, whateverTheLine)
}

func TestPolicySpellings(t *testing.T) {
	until := func(day int) File {
		return File{Pins: []model.Pin{{Ref: "a/b:c", Until: time.Date(2027, 6, day, 0, 0, 0, 0, time.UTC)}}}
	}
	for body, want := range map[string]File{
		"":                        {},
		"rules:\npins:\n":         {},
		"keepTagRevisions: 0":     {KeepTagRevisions: new(0)},
		"keepTagRevisions: 010":   {KeepTagRevisions: new(10)},
		"skipKinds: a.b":          {SkipKinds: []string{"a.b"}},
		"keepTagRevisions: '010'": {KeepTagRevisions: new(10)},
		"rules: [{tags: pr-*}]":   {Rules: []model.TagRule{{Tags: []model.Glob{"pr-*"}}}},
		"pins: [{ref: 'a/b:c', until: '2027-06-20T00:00:00+02:00'}]": until(20),
		"pins: [{ref: 'a/b:c', until: '2027-06-20T23:00:00-08:00'}]": until(21),
	} {
		got, err := ReadFor(fixture.Save(t, "p.yaml", policyTop+body), false)
		fixture.Must(t, err)
		fixture.Same(t, want, got, whateverTheLine)
	}
}

func TestReadRefuses(t *testing.T) {
	for body, want := range map[string]string{
		"rules:\n- stream: [a]":                            "p.yaml, line 4: rules[0].stream: unknown key",
		"keep-tag-revisions: 1":                            "line 3: keep-tag-revisions: unknown key",
		"colour: red":                                      "line 3: colour: unknown key",
		"keepTagRevisions: -1":                             "line 3: keepTagRevisions: -1 is negative",
		"keepTagRevisions: 1.5":                            "not a whole number",
		"keepTagRevisions:":                                "line 3: keepTagRevisions has no value",
		"keepYoungerThan: 60":                              "not a duration",
		"keepYoungerThan: -1h":                             "is negative",
		"keepYoungerThan: 1h\nkeepYoungerThan: 2h":         "line 4: duplicate key",
		"rules:\n- keepTags: 1\n  streams: []":             "line 5: rules[0].streams: the list is empty",
		"rules:\n- keepTags: 1\n  tags:":                   "line 5: tags has no value",
		"rules:\n- tags:\n  -":                             "line 5: an item of tags has no value",
		"rules:\n- keepTags:":                              "line 4: keepTags has no value",
		"rules:\n- {keepTags: 1, tags: {}}":                "line 4: rules[0].tags: expected a list",
		"pins: &none\nrules: [{keepTags: 1, tags: *none}]": "tags has no value",
		"rules:\n-":                                        "line 4: an item of rules has no value",
		"rules:\n  keepTags: 1":                            "line 3: rules: expected a list",
		"rules: [{tags: ['v[1']}]":                         "is not a pattern",
		"rules: [{tags: ['a, b']}]":                        "can match no tag",
		"rules: [{tags: ['^v1.*']}]":                       "can match no tag",
		"rules: [{streams: ['shop/api:latest']}]":          "can match no stream",
		"rules:\n- tags:\n  - *-dev":                       "unknown anchor '-dev' referenced; indent with plain spaces, and quote",
		"rules:\n- tags:\n  - !release":                    "needs quotes",
		"skipKinds: ['a b']":                               "is not a kind",
		"pins: [{reason: x}]":                              `pins[0]: the entry has no "ref"`,
		"pins: [{ref: shop/api}]":                          "names no revision",
		"pins: [{ref: 'shop/api:a b'}]":                    "can match no tag",
		"pins: [{ref: 'a/b:c', until: 01/02/2027}]":        "line 3: pins[0].until: \"01/02/2027\" is not a date",
		"pins:\n- ref: a/b:c\n  reason: x\n oops: 1":       "line 5: not valid YAML, on this line or below",
		"---\nkeepTagRevisions: 9":                         "line 4: a second document",
	} {
		_, err := ReadFor(fixture.Save(t, "p.yaml", policyTop+body), false)
		fixture.Fails(t, err, want)
	}
	for text, want := range map[string]string{"# nothing": "empty", "pins: []": `"kind: Policy"`, "kind: Pod": `its kind is "Pod"`} {
		_, err := ReadFor(fixture.Save(t, "p.yaml", text), false)
		fixture.Fails(t, err, want)
	}
}

func TestReadPins(t *testing.T) {
	for _, path := range []string{filepath.Join(t.TempDir(), "no", "pins.yaml"), fixture.Save(t, "pins.yaml", "# none yet\n")} {
		if pins, err := ReadPinsFor(path, false); pins != nil || err != nil {
			t.Errorf("%s: got %v, %v", path, pins, err)
		}
	}
	_, err := ReadPinsFor(fixture.Save(t, "pins.yaml", policyTop+"keepTagRevisions: 0"), false)
	fixture.Fails(t, err, "line 3: keepTagRevisions: this file may hold only pins")
}
