# .ci/tools installs what a target needs into .tools, at the pinned versions.
export PATH := $(CURDIR)/.tools/e2e/bin:$(CURDIR)/.tools/s3/bin:$(CURDIR)/.tools/lint/bin:$(CURDIR)/.tools/registry/usr/bin:$(CURDIR)/.tools/distribution/bin:$(CURDIR)/.tools/regbot/bin:$(PATH):$(CURDIR)/.tools/gitea/bin

# The linter's cache holds absolute paths, so two checkouts cannot share one.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

.PHONY: check api e2e bench release

# Tests, formatting, vet and the linter.
check:
	go test ./...
	! gofmt -l . | grep .
	go vet -tags e2e ./...
	.ci/tools lint && golangci-lint run

# The exported Go names, against those of each release.
api:
	.ci/tools api && .ci/api/check

# Tests against real etcd, kube-apiserver, oc, distribution 2.8 and 3, Gitea, an S3 server and Ansible.
e2e:
	.ci/tools e2e s3 gitea distribution debian
	go test -tags e2e -timeout 20m ./internal/e2e/...

# Time and memory, as ratios to the real oc and regbot.
bench:
	.ci/tools e2e regbot
	go run ./internal/bench
	go run ./internal/bench -registry

# Every archive and package, in dist/; ONE_TARGET=1 makes those of linux/amd64.
# WITH_IMAGE=1 adds the container image, which needs Docker. It publishes nothing.
release:
	.ci/tools lint && goreleaser check && goreleaser release --snapshot --clean $(if $(WITH_IMAGE),,--skip=docker)
