package extract

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/prune-review/prune-review/kube/internal/wire"
	"github.com/prune-review/prune-review/model"
)

// The pulls that a mirror applies to.
const byDigest, byTag = false, true

func mirror(appliesByTag bool) reader {
	return func(c cursor, entry wire.Value) {
		m := model.Mirror{Set: c.user.ObjectID, Source: entry.Get("source").String(), ByTag: appliesByTag}
		for target := range entry.Get("mirrors").Children() {
			m.Mirrors = append(m.Mirrors, target.String())
		}
		if c.stored && m.Source != "" && len(m.Mirrors) > 0 {
			c.Mirrors = append(c.Mirrors, m)
		}
	}
}

func limitRange(c cursor, object wire.Value) {
	for limit := range object.Get("spec", "limits").Children() {
		storage := limit.Get("max", "storage")
		if !c.stored || !limit.Get("type").Is("openshift.io/Image") || !storage.Exists() {
			continue
		}
		size, err := resource.ParseQuantity(storage.String())
		if err != nil {
			c.err = fmt.Errorf("%q is not a size", storage)
			return
		}
		c.limitSize(c.user.Namespace, size.Value())
	}
}

func (f *Findings) limitSize(namespace string, limit int64) {
	if f.SizeLimits == nil {
		f.SizeLimits = map[string]int64{}
	}
	if smallest, ok := f.SizeLimits[namespace]; !ok || limit < smallest {
		f.SizeLimits[namespace] = limit
	}
}
