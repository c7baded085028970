package extract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

func repeated(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestAnInventoryIsKeptWithAWarning(t *testing.T) {
	images := repeated(inventorySize+1, func(i int) string { return fmt.Sprintf(`"r.io/a/b%d@sha256:HEX"`, i) })
	got := read(t, Origin{}, object("acme.example/v1 Inventory", "metadata: {name: all}\nstatus: {seen: "+images+"}"))
	if len(got.References) != inventorySize+1 || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "inventory/all") {
		t.Errorf("%d references, warnings %q", len(got.References), got.Warnings)
	}
}

func TestRunawayParametersAreCutShort(t *testing.T) {
	parameters := repeated(15, func(i int) string {
		return fmt.Sprintf(`{name: P%d, value: "%s"}`, i, strings.Repeat(fmt.Sprintf("${P%d}", i+1), 10))
	})
	got := read(t, Origin{}, object("v1 Template", "parameters: "+parameters+`
objects: [{apiVersion: v1, kind: Pod, spec: {containers: [{image: "${P0}"}, {image: r.io/a/b:1}]}}]`))
	if len(got.References) != 1 || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0], "expand too far") {
		t.Errorf("references %q, warnings %q", describeAll(got.References), got.Warnings)
	}
}

func TestAHugeKeyIsNotCopiedForEachReference(t *testing.T) {
	document := fmt.Sprintf(`{"%s": ["r.io/a/b:1"]}`, strings.Repeat("k", 1<<20))
	object, err := new(wire.Tree).JSON([]byte(document), nil)
	var users Users
	if err != nil || users.Read(Lookup("acme.example", "Widget"), object, Origin{}) != nil {
		t.Fatal(err)
	}
	if n := len(users.References[0].Field); n > 1024 {
		t.Errorf("the field has %d bytes", n)
	}
}

// FuzzUsers holds every kind to what package prune relies on.
func FuzzUsers(f *testing.F) {
	for _, c := range slices.Concat(workloadCases, openShiftCases, pipelineCases, operatorCases, unknownCases) {
		f.Add(toJSON(f, object(c.kind, c.body)))
	}
	f.Add([]byte(`{"apiVersion":"imageregistry.operator.openshift.io/v1","kind":"ImagePruner","metadata":{"name":"cluster"},"spec":{"schedule":"TZ=UTC"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		object, err := new(wire.Tree).JSON(data, nil)
		var users Users
		if err != nil || users.Read(kindOf(object), object, Origin{}) != nil {
			return
		}
		users.Pruner(object.Get("metadata", "creationTimestamp").Time())
		for _, r := range users.References {
			if _, err := model.ParseImageRef(r.Text); r.Form == model.Found && err != nil {
				t.Errorf("found %q, which does not parse: %v", r.Text, err)
			}
			if r.User == nil || strings.TrimSpace(r.Text) == "" || r.Stock && r.Strength != model.InUse {
				t.Errorf("reference %+v", r)
			}
		}
	})
}
