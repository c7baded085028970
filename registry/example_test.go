package registry_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry"
)

func ExampleClient_HasBlob() {
	// A cluster in memory stands in for a real one.
	cluster := sandbox.New(time.Now())
	image := cluster.History("shop/api:latest", 1)[0]
	server, err := cluster.Start(sandbox.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	client := registry.New(registry.Options{
		Address: registry.Address{Host: server.RegistryHost},
		Trust:   registry.Trust{CAs: [][]byte{server.CA}},
		Token:   func(context.Context) (string, error) { return server.Token, nil },
	})
	defer client.Close()
	blob, err := model.ParseDigest(cluster.Blobs(image)[0])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(client.HasBlob(context.Background(), model.StreamName{Namespace: "shop", Name: "api"}, blob))
	// Output: true <nil>
}
