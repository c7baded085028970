package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// whoAmI returns the user's name, or nothing if the server will not tell soon.
func (c *Client) whoAmI(ctx context.Context) string {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for _, question := range []apiRequest{
		// Despite the POST, a review stores nothing.
		{method: http.MethodPost, path: "/apis/authentication.k8s.io/v1/selfsubjectreviews",
			body: []byte(`{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}`)},
		{path: "/apis/user.openshift.io/v1/users/~"}, // before Kubernetes 1.28
	} {
		var answer struct {
			Metadata struct{ Name string }
			Status   struct{ UserInfo struct{ Username string } }
		}
		if reply, err := c.send(ctx, question); err == nil && json.Unmarshal(reply.body, &answer) == nil {
			return cmp.Or(answer.Status.UserInfo.Username, answer.Metadata.Name)
		}
	}
	return c.cluster.User
}
