package cli

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/prune-review/prune-review/internal/sandbox"
)

func dumpedImage(name, repository string, managed bool) string {
	return fmt.Sprintf(`---
apiVersion: image.openshift.io/v1
kind: Image
metadata: {name: %q, creationTimestamp: "2020-01-01T00:00:00Z", annotations: {openshift.io/image.managed: "%t"}}
dockerImageReference: r.example/%s@%[1]s
`, sandbox.Digest(name), managed, repository)
}

// dumpedStream has two revisions and their Images, and is a day newer than they are.
func dumpedStream(namespace string) string {
	newer, older := namespace+"-newer", namespace+"-older"
	return dumpedImage(newer, namespace+"/api", true) + dumpedImage(older, namespace+"/api", true) + fmt.Sprintf(`---
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata: {name: api, namespace: %s, creationTimestamp: "2020-01-01T00:00:00Z"}
status: {tags: [{tag: latest, items: [{image: %q, created: "2020-01-02T00:00:00Z"}, {image: %q, created: "2020-01-01T00:00:00Z"}]}]}
`, namespace, sandbox.Digest(newer), sandbox.Digest(older))
}

func TestADumpMarksNothingThatItCannotSee(t *testing.T) {
	const node = "{apiVersion: v1, kind: Node, metadata: {name: a}}"
	platform := dumpedStream("platform") + dumpedImage("untagged", "platform/api", true)
	for name, c := range map[string]struct {
		files map[string]string
		says  []string
	}{
		"a whole dump": {
			map[string]string{"all.yaml": platform + dumpedStream("shop")},
			[]string{`"deleteRevisions":2,"deleteImages":3`, "ages count from 2020-01-02T00:00:00Z"}},
		"a namespace is left out": {
			map[string]string{"all.yaml": platform + dumpedImage("lost", "shop/api", true)},
			[]string{`"deleteRevisions":1,"deleteImages":1`, "): shop; nothing in them is marked", `"rule":"not-in-dump"`}},
		"an imported image": {
			map[string]string{"all.yaml": platform + dumpedImage("lost", "library/nginx", false)},
			[]string{`"deleteRevisions":1,"deleteImages":2`, `"rule":"not-in-dump"`}},
		"streams were added to a must-gather": {
			map[string]string{"all.yaml": platform + dumpedStream("shop"), "cluster-scoped-resources/nodes.yaml": node, "namespaces/platform/pods.yaml": ""},
			[]string{`"deleteRevisions":1,"deleteImages":1`, "only the platform's namespaces): shop;"}},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t)
			for file, content := range c.files {
				tr.write(filepath.Join("dump", file), content)
			}
			tr.run(0, "snapshot --from dump saved.json")
			for _, from := range []string{"dump", "saved.json"} {
				tr.run(0, "images -o json --keep-tag-revisions 1 --from "+from).says(c.says...)
			}
		})
	}
}
