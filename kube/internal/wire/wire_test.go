package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// plain returns a value as encoding/json would.
func plain(v Value) any {
	switch {
	case v.IsObject():
		members := map[string]any{}
		for child := range v.Children() {
			members[string(child.Key())] = plain(child)
		}
		return members
	case v.IsArray():
		items := []any{}
		for child := range v.Children() {
			items = append(items, plain(child))
		}
		return items
	case v.IsText():
		return v.String()
	case v.shape() == boolean:
		return v.Bool()
	case v.Exists():
		return json.Number(v.String())
	}
	return nil
}

// FuzzJSON checks that valid JSON reads as it does in the standard library,
// and that skipping accepts just what decoding does.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5E+3,true,false,null,{}],"":"","b\u0061":"\"\\"," c":{"d":"\\\"\ud83d\ude00\/"}}`,
		" [ [ ] ,\r\n\t{ } ] ", `"text"`, `{"a":1,}`, `[1 2]`, `{"a"`, `{"a":"b`, `nul`, "{}\x00", `{"items":[{},null],"kind":"List"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		_, _ = new(Tree).JSONList(data, nil, func(Value) error { return nil })
		got, err := new(Tree).JSON(data, nil)
		s := scanner{data: data}
		if skipped := errors.Join(s.skip(), s.end()); (skipped == nil) != (err == nil) {
			t.Fatalf("decoding gives %v, and skipping %v", err, skipped)
		}
		if !json.Valid(data) || !utf8.Valid(data) || errors.Is(err, errTooDeep) {
			return
		}
		var want any
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		if err := errors.Join(err, decoder.Decode(&want)); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, plain(got)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestTimes(t *testing.T) {
	want := time.Date(2026, time.March, 4, 5, 6, 7, 0, time.UTC)
	for _, text := range []string{"2026-03-04T05:06:07Z", "2026-03-04 05:06:07+00:00", "2026-03-04T07:06:07.9+02:00"} {
		for _, schema := range []Schema{nil, {Time(1, "at")}} {
			got, err := new(Tree).JSON([]byte(`{"at":"`+text+`"}`), schema)
			if at := got.Get("at").Time(); err != nil || !at.Equal(want) {
				t.Errorf("%s reads as %s, %v", text, at, err)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	deep := `{"a":` + strings.Repeat("[", maxDepth)
	for name, c := range map[string]struct {
		data   string
		schema Schema
		want   error
	}{
		"depth":                  {deep, nil, errTooDeep},
		"depth of skipped parts": {deep, Schema{String(1, "b")}, errTooDeep},
		"values":                 {"[" + strings.Repeat("0,", maxValues) + "0]", nil, errTooMany},
	} {
		if _, err := new(Tree).JSON([]byte(c.data), c.schema); !errors.Is(err, c.want) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}

var nameSchema = Schema{Message(1, "metadata", String(1, "name"))}

type listDecoder func([]byte, Schema, func(Value) error) (Page, error)

func names(decode listDecoder, data []byte) (all []string, page Page, err error) {
	page, err = decode(data, nameSchema, func(item Value) error {
		all = append(all, item.Get("metadata", "name").String())
		return nil
	})
	return all, page, err
}

func envelope(t *testing.T, kind string, list *corev1.PodList) []byte {
	t.Helper()
	bare, err := list.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	data, err := (&runtime.Unknown{TypeMeta: runtime.TypeMeta{Kind: kind}, Raw: bare}).Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return append([]byte(protobufMagic), data...)
}

func TestAListIsReadWholeOrNotAtAll(t *testing.T) {
	list := &corev1.PodList{
		ListMeta: metav1.ListMeta{ResourceVersion: "7", Continue: "next", RemainingItemCount: new(int64(3))},
		Items:    []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, {ObjectMeta: metav1.ObjectMeta{Name: "b"}}},
	}
	asJSON, err := json.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	for encoding, c := range map[string]struct {
		decode listDecoder
		data   []byte
	}{"JSON": {new(Tree).JSONList, asJSON}, "protobuf": {new(Tree).ProtobufList, envelope(t, "PodList", list)}} {
		for end := range len(c.data) + 1 {
			got, page, err := names(c.decode, c.data[:end])
			whole := cmp.Equal(got, []string{"a", "b"}) && page == Page{Version: "7", Next: "next", Items: 2, Remaining: 3}
			if err == nil && !whole || err != nil && end == len(c.data) {
				t.Errorf("%s cut at %d of %d: %q, %+v, %v", encoding, end, len(c.data), got, page, err)
			}
		}
	}
}

func TestOnlyAListIsAnEmptyList(t *testing.T) {
	for data, isList := range map[string]bool{
		`{"items":[]}`: true, `{"items":null}`: true, `{"kind":"PodList"}`: true,
		``: false, `{}`: false, `[]`: false, `<html>`: false, `{"kind":"Status","metadata":{}}`: false, `{"items":{}}`: false, `{"items":[3]}`: false,
	} {
		if _, _, err := names(new(Tree).JSONList, []byte(data)); (err == nil) != isList {
			t.Errorf("%s: error = %v", data, err)
		}
	}
	if _, _, err := names(new(Tree).ProtobufList, envelope(t, "Status", &corev1.PodList{})); !errors.Is(err, errNoList) {
		t.Errorf("a protobuf Status: error = %v", err)
	}
}

func TestAFaultNamesItsObjectAndField(t *testing.T) {
	schema := append(Schema{Message(2, "spec", Int(1, "sizes").Repeated())}, nameSchema...)
	_, err := new(Tree).JSONList([]byte(`{"items":[{"metadata":{"name":"web"},"spec":{"sizes":[1,"2"]}}]}`), schema, nil)
	if want := `cannot decode "web": spec.sizes[1] is not a whole number`; err == nil || err.Error() != want {
		t.Errorf("error = %v, want %s", err, want)
	}
}
