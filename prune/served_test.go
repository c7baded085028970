package prune

import (
	"fmt"
	"testing"

	"github.com/prune-review/prune-review/model"
)

func TestServed(t *testing.T) {
	const host = serviceHost + ":5000"
	digest, other := model.DigestOf([]byte("a")), model.DigestOf([]byte("b"))
	user := &model.User{ObjectID: model.ObjectID{Kind: "Deployment", Namespace: "shop", Name: "api"}}
	snapshot := &model.Snapshot{
		Images: []model.Image{{Digest: digest}},
		Streams: []model.Stream{{
			Name: model.StreamName{Namespace: "shop", Name: "api"}, LocalLookup: true,
			Tags: []model.Tag{{Name: "v1", Revisions: []model.Revision{{Digest: digest}}}, {Name: "empty"}},
		}},
	}
	tests := []struct {
		text string
		form model.Form
		want string
	}{
		{host + "/shop/api:v1", model.PullSpec, "ok []"},
		{host + "/shop/api@" + digest.String(), model.PullSpec, "ok []"},
		{host + "/shop/api:v2", model.PullSpec, "missing [v1]"},
		{host + "/shop/api:v2", model.Found, "missing [v1]"},
		{host + "/shop/api@" + other.String(), model.PullSpec, "missing [v1]"},
		{host + "/shop/gone:v1", model.PullSpec, "missing []"},
		{"route.example/shop/api:v1", model.PullSpec, "ok []"},
		{"api:v1", model.PullSpec, "ok []"},
		{"api:v2", model.PullSpec, "missing [v1]"},
		{"api:v1", model.StreamTag, "ok []"},
		{"api:empty", model.StreamTag, "missing []"},
		{"quay.example/shop/api:v1", model.PullSpec, "elsewhere"},
		{"quay.example/other/name@" + digest.String(), model.PullSpec, "elsewhere"},
		{"nginx", model.PullSpec, "elsewhere"},
		{"Not Valid", model.PullSpec, "elsewhere"},
	}
	for _, test := range tests {
		snapshot.References = append(snapshot.References, model.Reference{User: user, Text: test.text, Form: test.form})
	}
	answers := Served(snapshot, "route.example")
	for i, test := range tests {
		got := "elsewhere"
		if answer, ok := answers[&snapshot.References[i]]; ok {
			got = fmt.Sprint(answer.Verdict, " ", answer.Tags)
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}
