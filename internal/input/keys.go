package input

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// member returns the place for a key's value: a struct's field, or a new
// element for a map.
func member(v reflect.Value, key string) (reflect.Value, bool) {
	if v.Kind() == reflect.Map {
		return reflect.New(v.Type().Elem()).Elem(), true
	}
	for i := range v.NumField() {
		field := v.Type().Field(i)
		if name := keyOf(field); name != "" && name == key {
			return v.Field(i), true
		}
		if isEmbedded(field) {
			if inner, ok := member(v.Field(i), key); ok {
				return inner, true
			}
		}
	}
	return reflect.Value{}, false
}

func keyOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return strings.TrimPrefix(name, "-")
}

func isEmbedded(field reflect.StructField) bool { return field.Anonymous && field.Tag == "" }

func keysOf(t reflect.Type) (keys []string) {
	for field := range t.Fields() {
		if isEmbedded(field) {
			keys = append(keys, keysOf(field.Type)...)
		} else if key := keyOf(field); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// unknownKey suggests the nearest known key, or lists them all.
func unknownKey(key string, known []string) error {
	written := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(fmt.Sprintf("%.60s", key)))
	distance := func(candidate string) int { return editDistance(written, strings.ToLower(candidate)) }
	nearest := slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) <= max(2, len(nearest)/4) {
		return fmt.Errorf("unknown key %.60q: did you mean %q?", key, nearest)
	}
	return fmt.Errorf("unknown key %.60q: the keys here are %s", key, strings.Join(known, ", "))
}

// editDistance is the Levenshtein distance.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
