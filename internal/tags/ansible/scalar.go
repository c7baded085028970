package ansible

import (
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/tags/ansible/jinja"
)

// Ansible reads YAML 1.1 with PyYAML. Our parser follows YAML 1.2, so plain scalars are typed here.
var (
	nullForm  = regexp.MustCompile(`^(~|null|Null|NULL|)$`)
	trueForm  = regexp.MustCompile(`^(yes|Yes|YES|true|True|TRUE|on|On|ON)$`)
	falseForm = regexp.MustCompile(`^(no|No|NO|false|False|FALSE|off|Off|OFF)$`)
	intForm   = regexp.MustCompile(`^[-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)$`)
	floatForm = regexp.MustCompile(`^(([-+]?\d[\d_]*\.|\.\d)[\d_]*([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	dateForm  = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	timeForm  = regexp.MustCompile(`^\d{4}-\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?$`)
)

// maxDigits is Python's own limit on the digits of a number.
const maxDigits = 4300

// scalarValue types a scalar, and evaluates no template.
func scalarValue(node *yaml.Node) (jinja.Value, error) {
	if node.Style&yaml.TaggedStyle == 0 {
		if node.Style != 0 {
			return jinja.Text(node.Value), nil
		}
		return plainValue(node.Value)
	}
	switch node.Tag {
	case "!!str", unsafeTag:
		return jinja.Text(node.Value), nil
	case "!!int", "!!bool", "!!null":
		return plainValue(node.Value)
	}
	return nil, jinja.Errorf(jinja.Unsupported, "the YAML tag %s is not supported", node.Tag)
}

func plainValue(text string) (jinja.Value, error) {
	switch {
	case nullForm.MatchString(text):
		return jinja.Null{}, nil
	case trueForm.MatchString(text):
		return jinja.Bool(true), nil
	case falseForm.MatchString(text):
		return jinja.Bool(false), nil
	case intForm.MatchString(text):
		return intValue(text)
	case floatForm.MatchString(text):
		return floatValue(text), nil
	case dateForm.MatchString(text):
		return jinja.Opaque(text), nil
	case timeForm.MatchString(text):
		return nil, jinja.Errorf(jinja.Unsupported, "the unquoted timestamp %s is not supported", text)
	}
	return jinja.Text(text), nil
}

func unsigned(text string) (digits string, negative bool) {
	return strings.ReplaceAll(strings.TrimLeft(text, "+-"), "_", ""), text[0] == '-'
}

func intValue(text string) (jinja.Value, error) {
	digits, negative := unsigned(text)
	total := new(big.Int)
	for i, part := range strings.Split(digits, ":") {
		base := 10
		if i == 0 {
			base = 0 // by its prefix: 0b, 0x or 0
		}
		n, ok := new(big.Int), len(digits) <= maxDigits
		if ok {
			_, ok = n.SetString(part, base)
		}
		if !ok {
			return nil, jinja.Errorf(jinja.Invalid, "%.40q is not a number that Ansible can read", text)
		}
		total.Add(total.Mul(total, big.NewInt(60)), n)
	}
	if negative {
		total.Neg(total)
	}
	if !total.IsInt64() {
		return jinja.Opaque(total.String()), nil
	}
	return jinja.Int(total.Int64()), nil
}

func floatValue(text string) jinja.Float {
	digits, negative := unsigned(strings.ToLower(text))
	total := 0.0
	switch digits {
	case ".nan":
		total = math.NaN()
	case ".inf":
		total = math.Inf(1)
	default:
		for part := range strings.SplitSeq(digits, ":") {
			// The only possible error is an overflow, which gives infinity in Python too.
			n, _ := strconv.ParseFloat(part, 64)
			total = total*60 + n
		}
	}
	if negative {
		total = -total
	}
	return jinja.Float(total)
}
