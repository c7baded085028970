package suggest

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/prune-review/prune-review/internal/seq"
	"github.com/prune-review/prune-review/model"
)

// A template is a pattern that may also have placeholders: # for a digit, <n>
// for a number, <hex7> for a hash of that length, and those of dateForms. They
// stand for exact sets, since build-* would one day catch build-latest.
const (
	anyNumber     = "<n>"
	longestNumber = 6

	digitSet = "[0-9]"
	hexSet   = "[0-9a-f]"
)

var dateForms = []struct {
	placeholder string
	pattern     model.Glob
	length      int
}{
	{"<yyyymmdd>", "20[0-9][0-9][01][0-9][0-3][0-9]", 8},
	{"<yyyy-mm-dd>", "20[0-9][0-9]-[01][0-9]-[0-3][0-9]", 10},
	{"<yyyy_mm_dd>", "20[0-9][0-9]_[01][0-9]_[0-3][0-9]", 10},
}

var (
	hashPlaceholders = regexp.MustCompile(`<hex[1-9][0-9]?>`)
	hexSets          = regexp.MustCompile(`(?:` + regexp.QuoteMeta(hexSet) + `){2,}`)
)

// Patterns writes templates out as the patterns of a policy.
func Patterns(templates ...string) (patterns []model.Glob) {
	for _, template := range templates {
		template = strings.ReplaceAll(template, "#", digitSet)
		for _, form := range dateForms {
			template = strings.ReplaceAll(template, form.placeholder, string(form.pattern))
		}
		template = hashPlaceholders.ReplaceAllStringFunc(template, func(placeholder string) string {
			length, _ := strconv.Atoi(strings.Trim(placeholder, "<hex>"))
			return strings.Repeat(hexSet, length)
		})
		before, after, found := strings.Cut(template, anyNumber)
		if !found {
			patterns = append(patterns, model.Glob(template))
			continue
		}
		patterns = append(patterns, model.Glob(before+"[1-9]"+after))
		for length := 2; length <= longestNumber; length++ {
			patterns = append(patterns, model.Glob(before+strings.Repeat(digitSet, length)+after))
		}
	}
	return patterns
}

// Templates is the reverse of Patterns, for showing them.
func Templates(patterns []model.Glob) (templates []string) {
	short := seq.MapSlice(patterns, shorten)
	for len(short) > 0 {
		template, count := short[0], 1
		if numbered := strings.Replace(template, "[1-9]", anyNumber, 1); numbered != template && len(short) >= longestNumber {
			if strings.Join(seq.MapSlice(Patterns(numbered), shorten), " ") == strings.Join(short[:longestNumber], " ") {
				template, count = numbered, longestNumber
			}
		}
		templates, short = append(templates, template), short[count:]
	}
	return templates
}

func shorten(pattern model.Glob) string {
	text := hexSets.ReplaceAllStringFunc(string(pattern), func(sets string) string {
		return "<hex" + strconv.Itoa(len(sets)/len(hexSet)) + ">"
	})
	for _, form := range dateForms {
		text = strings.ReplaceAll(text, string(form.pattern), form.placeholder)
	}
	return strings.ReplaceAll(text, digitSet, "#")
}
