package prune

import (
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/prune-review/prune-review/model"
)

// TestEveryMethodTakesEveryValidValue finds the methods by reflection, so that
// it covers a new one too.
func TestEveryMethodTakesEveryValidValue(t *testing.T) {
	f := five()
	f.commits()
	f.sign("shop/api", "C1")
	f.index("blog/web", "I", oneDay, "A", "absent")
	f.tag("shop/api:lost", "L", oneDay)
	f.tag("shop/api:outside", "O", oneDay).Digest = model.Digest{}
	f.tagNamed("shop/api:empty")
	f.stream("shop/bare")
	f.use(host + "/shop/api:gone")
	f.pin("blog/web:*")
	f.Pruner = &model.ScheduledPruner{}
	checked, _ := ApproveRemovals(nil).Settle(f.snapshot(), f.policy, []model.Removal{{}})
	for name, r := range map[string]*Review{
		"empty":        New(&model.Snapshot{}, model.Policy{}),
		"plain":        f.review(),
		"by size":      New(f.snapshot(), model.Policy{OverSizeLimit: true}),
		"narrowed":     Approve(f.review().Plan()).Narrow(f.snapshot(), f.policy),
		"an empty one": Approve(model.Plan{}).Narrow(f.snapshot(), f.policy),
		"after a run":  checked,
	} {
		values := map[reflect.Type][]reflect.Value{}
		for e := range Entry(r.Len()) {
			addValues(values, e)
			addValues(values, []Entry{e, e})
		}
		for g := range Group(len(r.groups)) {
			addValues(values, g)
		}
		addValues(values, f.Streams[0], model.Stream{})
		addValues(values, f.policy, model.Policy{})
		addValues(values, f.review(), r)
		addValues(values, f.snapshot(), &model.Snapshot{})
		addValues(values, digestOf("I"), digestOf("absent"), model.Digest{})
		addValues(values, model.Target{}, model.Target{Tag: "*"}, model.Target{Stream: f.Streams[0].Name, Tag: "gone"})
		for method := range reflect.TypeOf(r).Methods() {
			t.Run(name+"/"+method.Name, func(*testing.T) {
				callWithAll(reflect.ValueOf(r.Clone()).Method(method.Index), nil, values)
			})
		}
	}
}

func addValues[T any](values map[reflect.Type][]reflect.Value, list ...T) {
	for _, value := range list {
		values[reflect.TypeFor[T]()] = append(values[reflect.TypeFor[T]()], reflect.ValueOf(value))
	}
}

// callWithAll calls with every combination of the values, or else with a zero one.
func callWithAll(method reflect.Value, args []reflect.Value, values map[reflect.Type][]reflect.Value) {
	if len(args) == method.Type().NumIn() {
		method.Call(args)
		return
	}
	next := method.Type().In(len(args))
	choices := values[next]
	if choices == nil && next != reflect.TypeFor[Entry]() {
		choices = []reflect.Value{reflect.Zero(next)}
	}
	for _, choice := range choices {
		callWithAll(method, append(slices.Clip(args), choice), values)
	}
}

func TestAPlainReviewEditsAsItsApprovalDoes(t *testing.T) {
	f := five()
	f.commits()
	r := f.review()
	want := Approve(r.Plan()).Narrow(f.snapshot(), f.policy).Edit(f.Streams[0])
	if diff := cmp.Diff(want, r.Edit(f.Streams[0])); diff != "" || want.Len() != 4 {
		t.Errorf("%d revisions go: %s", want.Len(), diff)
	}
}

func TestTakeOutSkipsAnUnknownTag(t *testing.T) {
	stream := five().Streams[0]
	removal := model.Removal{Tags: []model.TagRemoval{{Before: model.Tag{Name: "other", Revisions: []model.Revision{{}}}, Removed: []int{0}}}}
	if diff := cmp.Diff(stream.Tags, TakeOut(stream, removal)); diff != "" {
		t.Error(diff)
	}
	if tags := TakeOut(model.Stream{}, removal); len(tags) != 0 {
		t.Errorf("an empty stream is left with %v", tags)
	}
}
