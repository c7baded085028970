package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/prune-review/prune-review/internal/repos/repostest"
	"github.com/prune-review/prune-review/model"
)

const (
	tagsPerRepository = 2_000
	largeRegistry     = 100_000 // tags
	requestLatency    = 20 * time.Millisecond
)

// regbotConfig asks for every tag's digest, which is the least that a rule which spares sibling tags must know.
const regbotConfig = `version: 1
creds: [{registry: %[1]q, tls: disabled}]
defaults: {skipDockerConfig: true}
scripts:
  - name: review
    script: |
      for _, path in ipairs(repo.ls(%[1]q)) do
        local repository = %[1]q .. "/" .. path
        for _, name in ipairs(tag.ls(repository)) do
          manifest.head(repository .. ":" .. name)
        end
      end
`

func (b *bench) registry(ctx context.Context) error {
	if _, err := exec.LookPath("regbot"); err != nil {
		return fmt.Errorf("%w: `make bench` installs it", err)
	}
	if err := withRegistry(ctx, tagsPerRepository, b.besideRegbot); err != nil {
		return err
	}
	return withRegistry(ctx, largeRegistry, b.once)
}

func (b *bench) besideRegbot(ctx context.Context, host string) error {
	medians, err := b.race(ctx, b.regbot(host), b.firstReview(host), b.nextReview(host))
	if err != nil {
		return err
	}
	regbot, first, second := medians[0], medians[1], medians[2]
	fmt.Print(row("regbot", regbot), row("prune-review", first), row("a second review", second), ratios("prune-review / regbot", first, regbot))
	return nil
}

// once is enough where memory is the point, and a run takes over a minute.
func (b *bench) once(ctx context.Context, host string) error {
	first, err := b.firstReview(host)(ctx)
	if err == nil {
		fmt.Print(row("prune-review, one run", first))
	}
	return err
}

func withRegistry(ctx context.Context, tags int, measure func(ctx context.Context, host string) error) error {
	host, stop, err := startServer(ctx, "-serve-tags", strconv.Itoa(tags))
	if err != nil {
		return err
	}
	defer stop()
	fmt.Print(header(fmt.Sprintf("%d tags, %s a request", tags, requestLatency)))
	return measure(ctx, host)
}

func (b *bench) regbot(host string) contender {
	return func(ctx context.Context) (sample, error) {
		config := filepath.Join(b.dir, "regbot.yaml")
		if err := os.WriteFile(config, fmt.Appendf(nil, regbotConfig, host), 0o600); err != nil {
			return sample{}, err
		}
		return b.measure(ctx, "regbot", "once", "--config", config)
	}
}

func (b *bench) firstReview(host string) contender {
	return func(ctx context.Context) (sample, error) {
		if err := b.emptyCache(); err != nil {
			return sample{}, err
		}
		return b.nextReview(host)(ctx)
	}
}

func (b *bench) nextReview(host string) contender {
	return func(ctx context.Context) (sample, error) {
		return b.measure(ctx, b.binary, "registry", host, "--force-insecure", "--no-cluster", "--prune-tags=build-*", "--keep-tags=10")
	}
}

// serveRegistry serves until standard input ends.
func serveRegistry(tags int) error {
	registry := repostest.New()
	for i := range tags {
		repository := fmt.Sprint("team/app-", i/tagsPerRepository)
		config := fmt.Appendf(nil, `{"created":%q}`, time.Now().Add(-time.Duration(i+1)*time.Hour/10).Format(time.RFC3339Nano))
		content := manifest(repository, i, config)
		registry.Content[model.DigestOf(config)], registry.Content[model.DigestOf(content)] = config, content
		registry.Push(fmt.Sprint(repository, ":build-", i), model.DigestOf(content))
	}
	handler := registry.Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		time.Sleep(requestLatency)
		handler.ServeHTTP(w, request)
	}))
	defer server.Close()
	return announceAndWait(server.Listener.Addr().String())
}

// manifest has 10 layers, 8 of them shared, like an image of the generated cluster.
func manifest(repository string, image int, config []byte) []byte {
	descriptor := func(mediaType, content string) string {
		return fmt.Sprintf(`{"mediaType":"application/vnd.oci.image.%s","digest":"%s","size":%d}`, mediaType, model.DigestOf([]byte(content)), 1<<20)
	}
	own := strconv.Itoa(image)
	var layers []string
	for i, owner := range []string{"os", "os", "os", "os", "os", repository, repository, repository, own, own} {
		layers = append(layers, descriptor("layer.v1.tar+gzip", fmt.Sprint(owner, " ", i)))
	}
	return fmt.Appendf(nil, `{"schemaVersion":2,"mediaType":"application/vnd.oci.image.manifest.v1+json","config":%s,"layers":[%s]}`,
		descriptor("config.v1+json", string(config)), strings.Join(layers, ","))
}
