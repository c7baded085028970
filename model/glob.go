package model

import "unicode/utf8"

// matchWithoutStar matches plain characters and sets of ranges, such as [0-9a-f],
// and leaves anything else undecided. A rule for hashes has such a set for each
// digit, and path.Match then takes most of the time of deciding a large cluster.
func matchWithoutStar(pattern, name string) (matched, decided bool) {
	for ; pattern != "" && name != ""; name = name[1:] {
		switch c := name[0]; {
		case c >= utf8.RuneSelf, pattern[0] == '*', pattern[0] == '?', pattern[0] == '\\':
			return false, false
		case pattern[0] == '[':
			inSet, rest := false, pattern[1:]
			for len(rest) > 3 && rest[1] == '-' && isRangeEnd(rest[0]) && isRangeEnd(rest[2]) {
				inSet, rest = inSet || rest[0] <= c && c <= rest[2], rest[3:]
			}
			if len(rest) == len(pattern)-1 || rest[0] != ']' {
				return false, false
			}
			if pattern = rest[1:]; !inSet {
				return false, true
			}
		case pattern[0] != c:
			return false, true
		default:
			pattern = pattern[1:]
		}
	}
	return pattern == "" && name == "", pattern == "" || pattern[0] != '*'
}

func isRangeEnd(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' }
