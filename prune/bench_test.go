package prune

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/prune-review/prune-review/model"
)

// large has 200,000 images of ten layers, 500,000 revisions in tags of ten, and a
// pod and a replica set for every fifth image.
func large() *model.Snapshot {
	f := newFixture()
	for s := range 10_000 {
		name := fmt.Sprintf("team-%d/app-%d", s/10, s)
		stream := model.Stream{Name: streamName(name), Created: today.Add(-365 * oneDay), InternalHost: host, Tags: make([]model.Tag, 5)}
		for i := range 20 {
			label := fmt.Sprint(name, " ", i)
			f.image(name, label, 30*oneDay, "os 1", "os 2", "os 3", "os 4", name+" 1", name+" 2", name+" 3", label+" 1", label+" 2", label+" 3")
			if i%5 == 0 {
				f.use(pinTo(name, label)).User.Kind = "ReplicaSet"
				f.use(pinTo(name, label)).User.Kind = "Pod"
			}
		}
		source := host + "/" + name + "@"
		for i := range 50 {
			tag := &stream.Tags[i/10]
			tag.Name = fmt.Sprint("v", i/10)
			tag.Revisions = append(tag.Revisions, model.Revision{
				Digest: digestOf(fmt.Sprint(name, " ", i%20)), Created: today.Add(-oneDay - time.Duration(i)*time.Second), Source: source,
			})
		}
		f.Streams = append(f.Streams, stream)
	}
	return f.snapshot()
}

// measure also reports the heap that the result of the work holds on to.
func measure(b *testing.B, name string, work func() any) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		before := heap()
		var result any
		for b.Loop() {
			result = work()
		}
		b.ReportMetric(heap()-before, "MiB-held")
		runtime.KeepAlive(result)
	})
}

func BenchmarkAt200000Images(b *testing.B) {
	snapshot, policy := large(), model.DefaultPolicy()
	r, milder := New(snapshot, policy), policy
	milder.KeepTagRevisions++
	approval := Approve(r.Plan())
	measure(b, "New", func() any { return New(snapshot, policy) })
	measure(b, "WithPolicy", func() any { return r.WithPolicy(milder) })
	measure(b, "Clone", func() any { return r.Clone() })
	measure(b, "Audit", func() any { return r.Audit() })
	measure(b, "Work", func() any { return r.Work() })
	measure(b, "Approve", func() any { return Approve(r.Plan()) })
	measure(b, "Narrow", func() any { return approval.Narrow(snapshot, policy) })
}
