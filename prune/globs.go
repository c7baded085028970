package prune

import (
	"regexp"

	"github.com/prune-review/prune-review/model"
)

// compiledGlobs holds the patterns that are compiled so far. Every tag meets them
// in every trial, and reading a pattern takes longer than matching it.
type compiledGlobs map[model.Glob]compiledGlob

// compiledGlob matches what its glob does.
type compiledGlob struct {
	glob model.Glob
	// sets holds the bytes that each position takes. It is nil unless the glob
	// has only plain characters and sets of ranges, such as [0-9a-f].
	sets []byteSet
}

type byteSet [4]uint64

func (s *byteSet) add(c byte)      { s[c/64] |= 1 << (c % 64) }
func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

var onePosition = regexp.MustCompile(`^(?:[\w.-]|\[(?:\w-\w)+\])`)

func compileGlob(glob model.Glob) compiledGlob {
	var sets []byteSet
	for rest := string(glob); rest != ""; {
		position := onePosition.FindString(rest)
		if position == "" {
			return compiledGlob{glob: glob}
		}
		var set byteSet
		if len(position) == 1 {
			set.add(position[0])
		}
		for ranges := position[1:]; len(ranges) > len("]"); ranges = ranges[len("a-z"):] {
			for c := ranges[0]; c <= ranges[2]; c++ {
				set.add(c)
			}
		}
		sets, rest = append(sets, set), rest[len(position):]
	}
	return compiledGlob{glob, sets}
}

func (p *compiledGlob) match(name string) bool {
	if p.sets == nil {
		return p.glob.Match(name)
	}
	if len(name) != len(p.sets) {
		return false
	}
	for i := range p.sets {
		if !p.sets[i].has(name[i]) {
			return false
		}
	}
	return true
}

// compiledRule is a rule with the patterns of its Tags.
type compiledRule struct {
	*model.TagRule
	patterns []compiledGlob
}

func (known compiledGlobs) compile(rule *model.TagRule) compiledRule {
	compiled := compiledRule{rule, make([]compiledGlob, len(rule.Tags))}
	for i, glob := range rule.Tags {
		if _, found := known[glob]; !found {
			known[glob] = compileGlob(glob)
		}
		compiled.patterns[i] = known[glob]
	}
	return compiled
}

// firstMatching returns the rule that a tag follows, or nil.
func firstMatching(rules []compiledRule, name string) *model.TagRule {
	for _, rule := range rules {
		if len(rule.patterns) == 0 {
			return rule.TagRule
		}
		for i := range rule.patterns {
			if rule.patterns[i].match(name) {
				return rule.TagRule
			}
		}
	}
	return nil
}
