package kube_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
)

func ExampleReadReferences() {
	const deployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  template:
    spec:
      containers:
      - image: registry.example/shop/api:1.4
`
	references, err := kube.ReadReferences("-", strings.NewReader(deployment))
	if err != nil {
		log.Fatal(err)
	}
	for _, reference := range references {
		fmt.Println(reference.User, "uses", reference.Text)
	}
	// Output: deployment/api uses registry.example/shop/api:1.4
}

func ExampleClient_Load() {
	// A cluster in memory stands in for a real one, whose kubeconfig the zero Config would use.
	cluster := sandbox.New(time.Now())
	cluster.History("shop/api:latest", 3)
	server, err := cluster.Start(sandbox.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer server.Close()

	client, err := kube.Connect(kube.Config{Kubeconfig: os.DevNull, Server: server.URL, Token: server.Token, Insecure: true})
	if err != nil {
		log.Fatal(err)
	}
	snapshot, err := client.Load(context.Background(), kube.Scan{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(snapshot.Streams[0].Name, "has", len(snapshot.Images), "images")
	// Output: shop/api has 3 images
}
