//go:build e2e

package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"testing"
)

const (
	registryUser, registryPassword = "team", "e2e-password"
	// registryHash is the password under bcrypt.
	registryHash = "$2a$04$abcdefghijklmnopqrstuuDIV9rYS4edEb5L5vJodH9VqD/eS3Mxq"
)

// realRegistry is a registry on loopback that wants a login.
type realRegistry struct {
	host string
	// step names its collection, which collect runs. exact is set if that frees the very bytes of a plan.
	step    string
	collect func() (freed int64)
	exact   bool
}

func startDistribution2(t *testing.T) realRegistry {
	return startDistributionWithLogin(t, "docker-registry")
}

func startDistribution3(t *testing.T) realRegistry {
	return startDistributionWithLogin(t, "registry")
}

func startDistributionWithLogin(t *testing.T, program string) realRegistry {
	host, folder := freeAddress(t), t.TempDir()
	config := tempFile(t, "config.yml", fmt.Sprintf(`version: 0.1
storage: {filesystem: {rootdirectory: %q}, delete: {enabled: true}}
http: {addr: %q}
auth: {htpasswd: {realm: e2e, path: %q}}
`, folder, host, tempFile(t, "htpasswd", registryUser+":"+registryHash+"\n")))
	server := command(t, "", program, "serve", config)
	server.Env = append(server.Env, "OTEL_TRACES_EXPORTER=none") // version 3 would send them to localhost
	background(t, server)
	eventually(t, "distribution", func() error { return askRegistry(t, http.MethodGet, host, "/v2/") })
	return realRegistry{host: host, step: "garbage-collect", exact: true, collect: func() int64 {
		blobs := filepath.Join(folder, "docker/registry/v2/blobs")
		before := bytesUnder(t, blobs)
		finish(t, command(t, "", program, "garbage-collect", config)).want(t, 0)
		return before - bytesUnder(t, blobs)
	}}
}

func startGitea(t *testing.T) realRegistry {
	host, folder := freeAddress(t), t.TempDir()
	config := tempFile(t, "app.ini", fmt.Sprintf(`WORK_PATH = %[1]s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]s
ROOT_URL = http://127.0.0.1:%[2]s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = %[1]s/gitea.db
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[cron.cleanup_packages]
OLDER_THAN = 1s
`, folder, portOf(host)))
	background(t, command(t, "", "gitea", "--config", config, "web"))
	eventually(t, "Gitea", func() error {
		response, err := http.Get("http://" + host + "/api/healthz")
		if err == nil {
			err = response.Body.Close()
		}
		return err
	})
	finish(t, command(t, "", "gitea", "--config", config, "admin", "user", "create", "--admin", "--must-change-password=false",
		"--username", registryUser, "--password", registryPassword, "--email", "team@example.com")).want(t, 0)
	return realRegistry{host: host, step: "cleanup_packages", collect: func() (freed int64) {
		blobs := filepath.Join(folder, "data/packages")
		before := bytesUnder(t, blobs)
		eventually(t, "Gitea's collection", func() error {
			err := askRegistry(t, http.MethodPost, host, "/api/v1/admin/cron/cleanup_packages")
			if freed = before - bytesUnder(t, blobs); err == nil && freed == 0 {
				return fmt.Errorf("it still stores %d bytes", before)
			}
			return err
		})
		return freed
	}}
}

func askRegistry(t *testing.T, method, host, path string) error {
	request, err := http.NewRequestWithContext(t.Context(), method, "http://"+host+path, nil)
	check(t, err)
	request.SetBasicAuth(registryUser, registryPassword)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	check(t, response.Body.Close())
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return nil
}

func bytesUnder(t *testing.T, folder string) (total int64) {
	check(t, filepath.Walk(folder, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return err
	}))
	return total
}
