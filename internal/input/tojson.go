package input

import (
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// appendJSON writes a resolved tree as JSON.
func appendJSON(b []byte, node *yaml.Node, scalar func([]byte, *yaml.Node) []byte) []byte {
	if node.Kind == yaml.ScalarNode {
		return scalar(b, node)
	}
	isMapping := node.Kind == yaml.MappingNode
	brackets := "[]"
	if isMapping {
		brackets = "{}"
	}
	b = append(b, brackets[0])
	for i, child := range node.Content {
		switch {
		case isMapping && i%2 == 1:
			b = append(b, ':')
		case i > 0:
			b = append(b, ',')
		}
		if isMapping && (i%2 == 0 || isName(node.Content[i-1].Value, child)) {
			b = appendString(b, child.Value)
		} else {
			b = appendJSON(b, child, scalar)
		}
	}
	return append(b, brackets[1])
}

// isName recognises a value that can only be text. Read as YAML 1.1, the names
// no and 010 would become false and 8, and so name another object.
func isName(key string, value *yaml.Node) bool {
	return value.Kind == yaml.ScalarNode && value.Tag != "!!null" && slices.Contains([]string{
		"name", "namespace", "secretName", "claimName", "serviceName", "serviceAccountName",
	}, key)
}

// appendScalar reads a value as kubectl does.
func appendScalar(b []byte, node *yaml.Node) []byte {
	if truth, ok := parseBool(node.Value); ok && (node.Style == 0 || node.Tag == "!!bool") {
		return strconv.AppendBool(b, truth)
	}
	switch node.Tag {
	case "!!null":
		return append(b, "null"...)
	case "!!int", "!!float":
		return appendNumber(b, node)
	}
	return appendString(b, node.Value)
}

func appendNumber(b []byte, node *yaml.Node) []byte {
	if value := jsontext.Value(node.Value); value.Kind() == '0' && value.IsValid() {
		return append(b, value...)
	}
	var whole int64
	if node.Tag == "!!int" && node.Decode(&whole) == nil {
		return strconv.AppendInt(b, whole, 10)
	}
	var number float64
	if node.Decode(&number) != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return appendString(b, node.Value)
	}
	return strconv.AppendFloat(b, number, 'g', -1, 64)
}

func appendString(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text) // it replaces invalid UTF-8, its only error
	return b
}

// parseBool knows the booleans of YAML 1.1.
func parseBool(text string) (truth, ok bool) {
	switch text {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true, true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false, true
	}
	return false, false
}
