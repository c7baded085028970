//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/internal/storage"
	"github.com/prune-review/prune-review/model"
)

// TestStorageInS3 reads a folder through a real S3 server, which gives 1,000 keys a page.
func TestStorageInS3(t *testing.T) {
	t.Parallel()
	const orphans, secret = 2100, "e2e-secret-key"
	cluster, served := sandbox.New(time.Now()), t.TempDir()
	cluster.History("shop/api:latest", 3)
	for i := range orphans {
		cluster.AddBlob(fmt.Sprintf("sha256:%064x", i), 7) // all in one shard, so that it takes three pages
	}
	for name, size := range cluster.StoredBlobs() {
		digest, err := model.ParseDigest(name)
		check(t, err)
		path := filepath.Join(served, "images", "registry", storage.Root, storage.BlobPath(digest))
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, nil, 0o600))
		check(t, os.Truncate(path, size))
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-48*time.Hour)))
	}
	address, server := freeAddress(t), sandbox.Serve(t, cluster, sandbox.Options{})
	background(t, command(t, "", "rclone", "serve", "s3", served, "--addr", address, "--auth-key", "e2e-key,"+secret, "--etag-hash=", "--read-only"))
	eventually(t, "the S3 server", func() error {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			err = conn.Close()
		}
		return err
	})
	list := func(secret string, args ...string) outcome {
		cmd := command(t, server.Kubeconfig, "prune-review", append([]string{"storage", "--storage", "s3://images/registry"}, args...)...)
		cmd.Env = append(cmd.Env, "AWS_ENDPOINT_URL=http://"+address, "AWS_REGION=us-east-1", "AWS_ACCESS_KEY_ID=e2e-key", "AWS_SECRET_ACCESS_KEY="+secret)
		result := finish(t, cmd)
		if strings.Contains(result.stdout+result.stderr, secret) {
			t.Errorf("%s printed the secret key", result.command)
		}
		return result
	}

	listed := list(secret, "-o", "json").want(t, 0)
	var report struct{ Summary map[string]int64 }
	check(t, json.Unmarshal([]byte(listed.stdout), &report))
	if s := report.Summary; s["orphan"] != orphans || s["orphanBytes"] != 7*orphans || s["storedBytes"] != cluster.StoredBytes() {
		t.Errorf("the summary is %v", s)
	}
	if !strings.Contains(listed.stderr, "delete 2,100 orphans") {
		t.Errorf("the objects' times were not read: %s", listed.stderr)
	}

	refused := list("a-wrong-key", "--confirm").want(t, 1)
	if !strings.Contains(refused.stderr, "the server refused it") || refused.stdout != "" || len(server.Writes()) > 0 {
		t.Errorf("it wrote %v, and printed:\n%s%s", server.Writes(), refused.stdout, refused.stderr)
	}
}
