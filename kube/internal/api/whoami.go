package api

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// WhoAmI returns the user's name, or nothing if the server will not tell soon.
func (c *Client) WhoAmI(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for _, question := range []Request{
		// Despite the POST, a review stores nothing.
		{Method: http.MethodPost, Path: "/apis/authentication.k8s.io/v1/selfsubjectreviews",
			Body: []byte(`{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}`)},
		{Path: "/apis/user.openshift.io/v1/users/~"}, // before Kubernetes 1.28
	} {
		var answer struct {
			Metadata struct{ Name string }
			Status   struct{ UserInfo struct{ Username string } }
		}
		if reply, err := c.Send(ctx, question); err == nil && json.Unmarshal(reply.Body, &answer) == nil {
			return cmp.Or(answer.Status.UserInfo.Username, answer.Metadata.Name)
		}
	}
	return c.cluster.User
}
