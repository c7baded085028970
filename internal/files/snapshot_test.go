package files

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/prune-review/prune-review/internal/fixture"
	"github.com/prune-review/prune-review/model"
)

// filler gives every field a random value, so that a field that the model gains
// and the file lacks fails the round trip.
type filler struct{ *rand.Rand }

const randomBlobs = 4

func (f filler) fill(v reflect.Value) {
	switch target := v.Addr().Interface().(type) {
	case *model.Digest:
		*target = fixture.Digest(fmt.Sprint(f.Int()))
	case *model.StreamName:
		*target = fixture.Stream(fmt.Sprint("shop/s", f.IntN(9)))
	case *time.Time:
		*target = fixture.Taken.Add(-time.Duration(f.Int64N(int64(day))))
	case *model.BlobID:
		*target = model.BlobID(f.IntN(randomBlobs))
	case *model.BlobTable:
		for range randomBlobs {
			target.Add(model.Blob{Digest: fixture.Digest(fmt.Sprint(f.Int())), Size: f.Int64()})
		}
	case *model.Phase:
		*target = model.Phase(f.IntN(len(phaseWords)))
	case *model.State:
		*target = model.State(f.IntN(len(stateWords)))
	case *model.Form:
		*target = model.Form(f.IntN(len(formWords)))
	case *model.Strength:
		*target = model.Strength(f.IntN(len(strengthWords)))
	default:
		f.fillByKind(v)
	}
}

func (f filler) fillByKind(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			// A loaded snapshot has neither progress nor documents, and only a cluster's is saved.
			if field.Name != "Total" && field.Name != "Document" && field.Name != "Registry" {
				f.fill(value)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case reflect.Slice:
		n := f.IntN(4)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		for i := range n {
			f.fill(v.Index(i))
		}
	case reflect.Map:
		v.Set(reflect.ValueOf(map[string]int64{"shop": f.Int64()}))
	case reflect.String:
		v.SetString([]string{"", "plain", "1.10", "null", fixture.Hostile}[f.IntN(5)])
	case reflect.Bool:
		v.SetBool(f.IntN(2) == 0)
	default:
		v.SetInt(f.Int64N(1 << 31))
	}
}

func snapshotText(t *testing.T, s *model.Snapshot) string {
	t.Helper()
	var out strings.Builder
	fixture.Must(t, WriteSnapshot(&out, s))
	return out.String()
}

func sameSnapshot(t *testing.T, want, got *model.Snapshot) {
	t.Helper()
	fixture.Same(t, want, got, cmpopts.EquateEmpty(), cmp.AllowUnexported(model.BlobTable{}))
}

func TestSnapshotsSurviveARoundTrip(t *testing.T) {
	for seed := range uint64(40) {
		want := &model.Snapshot{}
		filler{rand.New(rand.NewPCG(seed, 0))}.fill(reflect.ValueOf(want).Elem())
		want.Removed = nil // read from the journals of whoever reviews, so never saved
		// Only a live cluster says what the trash holds, and which kinds a hold's source was read from.
		want.State = model.StateNamespace{}
		for i := range want.Kinds {
			want.Kinds[i].Kind = ""
		}
		got, err := ReadSnapshot(fixture.Save(t, "s", snapshotText(t, want)))
		fixture.Must(t, err)
		sameSnapshot(t, want, got)
	}
}

func TestSnapshotOfVersion1(t *testing.T) {
	text := fixture.Load(t, sample("snapshot.json"))
	s, err := ReadSnapshot(fixture.Save(t, "s", powerShell(text)))
	fixture.Must(t, err)
	fixture.Same(t, text, snapshotText(t, s))
	fixture.Same(t, model.Dormant, s.References[0].User.Phase)
	fixture.Same(t, model.StreamTag, s.References[1].Form)
	fixture.Same(t, int64(1000), s.Blobs.At(s.Images[0].Blobs[0]).Size)
	if s.References[0].User != s.References[1].User {
		t.Error("the references of one user do not share it")
	}
}

func TestASnapshotsVersionMayComeLast(t *testing.T) {
	text := fixture.Load(t, sample("snapshot.json"))
	version, rest, _ := strings.Cut(strings.TrimPrefix(text, "{"), ",")
	s, err := ReadSnapshot(fixture.Save(t, "s", "{"+strings.TrimSuffix(rest, "}\n")+","+version+"}"))
	fixture.Must(t, err)
	fixture.Same(t, text, snapshotText(t, s))
}

func TestReadSnapshotRefuses(t *testing.T) {
	text := fixture.Load(t, sample("snapshot.json"))
	for name, c := range map[string]struct{ text, want string }{
		"cut short":       {text[:len(text)-3], "cut short"},
		"a lost entry":    {strings.Replace(text, `"blobs":2`, `"blobs":3`, 1), "damaged"},
		"an unknown blob": {strings.Replace(text, `[0,1]`, `[0,2]`, 1), "damaged"},
		"an unknown word": {strings.Replace(text, "dormant", "asleep", 1), `"asleep" is none of active`},
		"a later version": {strings.Replace(text, "review/v1", "review/v2", 1), "or upgrade"},
		"a plan":          {fixture.Load(t, sample("plan.yaml")), `its kind is "Plan"`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := ReadSnapshot(fixture.Save(t, "s", c.text))
			fixture.Fails(t, err, c.want)
		})
	}
}

func TestADumpIsNotASnapshot(t *testing.T) {
	for _, path := range []string{t.TempDir(), "-", fixture.Save(t, "empty", ""), fixture.Save(t, "list", `{"items": [{"apiVersion": "prune-review/v1"}], "apiVersion": "v1"}`), fixture.Save(t, "dump", "apiVersion: v1\nkind: ConfigMap\ndata:\n  policy: |\n    "+policyTop)} {
		if _, err := ReadSnapshot(path); !errors.Is(err, ErrNotSnapshot) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
