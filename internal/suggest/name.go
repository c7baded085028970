package suggest

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is who names a tag, and after what.
type Kind uint8

// The kinds. Only those from Number on are named by a machine.
const (
	Named     Kind = iota // such as latest, prod or main
	Release               // has a version, or says that it is a release
	Signature             // follows the image that it signs
	Branch                // such as feature-login
	Number                // digits alone: a build's number, or perhaps a version
	Build
	Date
	Commit
	PullRequest
)

// MachineMade reports whether a pipeline names such tags.
func (k Kind) MachineMade() bool { return k >= Number }

func (k Kind) String() string {
	return [...]string{"named tags", "releases", "signatures", "branches", "build numbers", "builds", "dates", "commits", "pull requests"}[k]
}

var (
	// A tag with one of these words is never machine-made, whatever else it has.
	releaseWords   = []string{"release", "releases", "rel", "rc", "ga", "final", "lts", "alpha", "beta", "hotfix", "patch", "version", "ver"}
	protectedWords = []string{
		"latest", "prod", "production", "prd", "preprod", "stable", "live", "current", "stage", "staging", "stg", "uat", "qa", "canary",
		"approved", "promoted", "deployed", "golden", "keep", "pinned", "backup", "archive", "rollback",
	}
	pullRequestWords = []string{"pr", "mr", "pull"}
	// A number after one of these counts builds. After any other word it may be a version, as in jdk-17.
	counterWords = []string{"build", "ci", "run", "job", "pipeline", "jenkins"}
	channelWords = []string{"commit", "main", "master", "trunk", "develop", "dev", "nightly", "snapshot", "preview"}
	// With one of these, a tag that has a version is a step towards it.
	unreleasedWords = []string{"pr", "mr", "dev", "nightly", "snapshot"}
	branchWords     = []string{"feature", "feat", "fix", "bugfix", "chore", "dependabot", "renovate"}
)

// shape is a tag's name with placeholders for the parts that a machine fills in.
type shape struct {
	// template is empty for a name that has no such part.
	template string
	kind     Kind
	// version is the one that a machine-made name has too, as 1.4.2-g3fa9c1d does.
	version string
}

// shapeOf errs towards Named and Release, which no suggestion removes.
func shapeOf(name string) shape {
	if strings.HasPrefix(name, "sha256-") && len(name) >= len("sha256-")+64 {
		return shape{kind: Signature}
	}
	if first, _ := cutWord(name); slices.Contains(branchWords, first) && first != name {
		prefix, last := name[:len(first)+1], strings.LastIndexAny(name, separators)
		if hash := name[last+1:]; isHash(hash) && last >= len(prefix) {
			return shape{template: prefix + "*" + name[last:last+1] + hashPlaceholder(hash), kind: Commit}
		}
		return shape{template: prefix + "*", kind: Branch}
	}
	p := nameParser{template: make([]byte, 0, 32)}
	for rest := name; rest != ""; {
		if rest = p.readPart(rest); rest != "" {
			p.template, rest = append(p.template, rest[0]), rest[1:]
		}
	}
	return p.shape()
}

// nameParser collects what the parts of one name say.
type nameParser struct {
	template []byte
	kind     Kind
	version  string
	// previous is the word before this part, in lower case.
	previous string
	parts    int

	release, protected, unreleased bool
	// counted is set once the template has its one number of any length.
	counted bool
	// looseNumber is set for a number that no word explains.
	looseNumber bool
}

func (p *nameParser) shape() shape {
	switch {
	case p.release, p.version != "" && (!p.unreleased || !p.kind.MachineMade()):
		return shape{kind: Release}
	case p.protected:
		return shape{kind: Named}
	case p.looseNumber && p.kind != Commit && p.kind != PullRequest:
		return shape{kind: Release}
	case !p.kind.MachineMade():
		return shape{kind: Named}
	}
	return shape{template: string(p.template), kind: p.kind, version: p.version}
}

func (p *nameParser) add(text string, kind Kind) {
	p.template, p.kind = append(p.template, text...), max(p.kind, kind)
}

// readPart reads up to a separator, and returns the rest.
func (p *nameParser) readPart(text string) (rest string) {
	word, rest := cutWord(text)
	previous := p.previous
	p.previous = ""
	p.parts++
	if placeholder, length := datePrefix(text); length > 0 {
		clock, rest := cutWord(text[length:])
		p.add(placeholder+maskDigits(clock), Date)
		return rest
	}
	if version := versionPrefix(text); version != "" {
		p.version = version
		p.add(maskDigits(version), Named)
		return text[len(version):]
	}
	letters := strings.TrimRight(word, digits)
	switch lower := strings.ToLower(letters); {
	case isHash(word) && (letters != "" || !numbersBuilds(previous)):
		p.add(hashPlaceholder(word), Commit)
	case strings.HasPrefix(word, "g") && isHash(word[1:]):
		p.add("g"+hashPlaceholder(word[1:]), Commit)
		p.unreleased = true
	case letters == "" && word != "":
		p.readNumber(word, previous, p.parts == 1 && rest == "")
	case letters != word && numbersBuilds(lower):
		p.readWord(letters, lower)
		p.readNumber(word[len(letters):], lower, false)
		p.previous = ""
	default:
		p.readWord(word, lower)
	}
	return rest
}

func (p *nameParser) readWord(word, lower string) {
	p.add(word, Named)
	p.previous = lower
	p.release = p.release || slices.Contains(releaseWords, lower)
	p.protected = p.protected || slices.Contains(protectedWords, lower)
	p.unreleased = p.unreleased || slices.Contains(unreleasedWords, lower)
}

func (p *nameParser) readNumber(number, previous string, alone bool) {
	kind := Named
	switch {
	case number == "0":
		// To git describe, 1.4.2-0-g3fa9c1d is the release itself.
		p.release = p.release || p.version != ""
		p.add(number, Named)
		return
	case alone && len(number) >= 3:
		p.add(maskDigits(number), Number)
		return
	case slices.Contains(pullRequestWords, previous):
		kind = PullRequest
	case slices.Contains(counterWords, previous), slices.Contains(channelWords, previous):
		kind = Build
	case p.kind == Date: // the time of day
		p.add(maskDigits(number), Date)
		return
	default:
		p.looseNumber = true
	}
	if p.counted || len(number) > longestNumber {
		p.add(maskDigits(number), kind)
		return
	}
	p.counted = true
	p.add(anyNumber, kind)
}

func numbersBuilds(word string) bool {
	return slices.Contains(pullRequestWords, word) || slices.Contains(counterWords, word)
}

func hashPlaceholder(hash string) string { return "<hex" + strconv.Itoa(len(hash)) + ">" }

// MachineNamed reports whether a pipeline, and no person, seems to have named a tag.
func MachineNamed(tag string) bool { return shapeOf(tag).kind.MachineMade() }
