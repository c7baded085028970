package demo

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/prune-review/prune-review/internal/repos/repostest"
	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube"
	"github.com/prune-review/prune-review/model"
)

// WithRegistry is WithSandbox for an OCI registry on loopback, and a cluster that pulls from it.
// Meanwhile the state folder is the demo's own, so that no journal or record outlives it.
func WithRegistry(use func(config kube.Config, host, folder string) error) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	registry, cluster, host := repostest.New(), sandbox.New(time.Now()), listener.Addr().String()
	for _, path := range []string{"shop/api", "shop/web", "data/jobs/export"} {
		fillRepository(registry, path)
	}
	cluster.Workload("Deployment", "shop/api", host+"/shop/api:v1.2")
	cluster.Workload("Deployment", "preview/web", host+"/shop/web:pr-103")
	cluster.Workload("CronJob", "data/export", host+"/data/jobs/export:pr-101")
	server := &http.Server{Handler: registry.Handler(), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // it ends with Close
	defer func() { _ = server.Close() }()
	return WithSandbox(cluster, func(config kube.Config, folder string) error {
		const variable = "XDG_STATE_HOME"
		before := os.Getenv(variable)
		if err := os.Setenv(variable, folder); err != nil {
			return err
		}
		return errors.Join(use(config, host, folder), os.Setenv(variable, before))
	})
}

// fillRepository pushes an image for each of twelve pull requests. Every fourth became a release.
func fillRepository(registry *repostest.Registry, path string) {
	const builds = 12
	for i := 1; i <= builds; i++ {
		name := fmt.Sprintf("%s:pr-%d", path, 100+i)
		config := fmt.Appendf(nil, `{"created":%q,"author":%q}`, time.Now().AddDate(0, 0, 5*(i-builds)-1).UTC().Format(time.RFC3339), name)
		const layer = `{"mediaType":"application/vnd.oci.image.layer.v1.tar+gzip","digest":"%s","size":%d}`
		manifest := fmt.Appendf(nil, `{"schemaVersion":2,"config":{"mediaType":"application/vnd.oci.image.config.v1+json","digest":"%s","size":%d},"layers":[`+layer+","+layer+"]}",
			model.DigestOf(config), len(config), model.DigestOf([]byte("base")), 80<<20, model.DigestOf([]byte(name)), (120+7*i)<<20)
		for _, content := range [][]byte{config, manifest, []byte("base"), []byte(name)} {
			registry.Content[model.DigestOf(content)] = content
		}
		registry.Push(name, model.DigestOf(manifest))
		if i%4 == 0 {
			registry.Push(fmt.Sprintf("%s:v1.%d", path, i/4), model.DigestOf(manifest))
		}
	}
}
