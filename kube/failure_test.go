package kube

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
)

func TestOnlyTheAPISaysThatAnObjectIsGone(t *testing.T) {
	for name, c := range map[string]struct {
		body string
		gone bool
	}{
		"the API":          {`{"kind":"Status","reason":"NotFound","message":"x \"y\" not found","code":404}`, true},
		"a proxy's page":   {"<html>Not Found</html>", false},
		"a gateway's JSON": {`{"message":"no Route matched"}`, false},
		"an unknown path":  {`{"kind":"Status","reason":"NotFound","message":"the server could not find the requested resource","details":{},"code":404}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			client, s := serveCluster(t, sandbox.New(time.Now()), sandbox.Options{})
			s.Intercept(func(w http.ResponseWriter, _ *http.Request, r sandbox.Request) bool {
				if r.Access.Name != "" {
					w.WriteHeader(http.StatusNotFound)
					fmt.Fprint(w, c.body)
				}
				return r.Access.Name != ""
			})
			if err := client.DeleteImage(t.Context(), model.DigestOf(nil), "uid"); err == nil || errors.Is(err, model.ErrNotFound) != c.gone {
				t.Errorf("deleting an Image: %v", err)
			}
			if _, err := client.GetStream(t.Context(), model.StreamName{Namespace: "a", Name: "b"}); err == nil || errors.Is(err, model.ErrNotFound) != c.gone {
				t.Errorf("reading a stream: %v", err)
			}
			objects, err := client.Objects(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			id := model.ObjectID{Kind: "Service", Namespace: "a", Name: "b"}
			if live, err := objects.Read(t.Context(), []model.ObjectID{id}, nil); err != nil || live.Absent[id] != c.gone || (live.Unread[id] == "") != c.gone {
				t.Errorf("reading a leftover: %+v, %v", live, err)
			}
		})
	}
}
