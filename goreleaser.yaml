version: 2
project_name: prune-review

before:
  hooks:
    - mkdir -p .tools/completions
    # With the flags of the builds below, so that they share the compiler's cache.
    - sh -ec 'for shell in bash zsh fish powershell; do CGO_ENABLED=0 go run -trimpath . completion $shell > .tools/completions/prune-review.$shell; done'

builds:
  - &build
    id: linux-amd64
    targets: [linux_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: others
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    skip: '{{ isEnvSet "ONE_TARGET" }}'

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs
      - deploy
      - src: .tools/completions/*
        dst: completions
        strip_parent: true

checksum:
  name_template: checksums.txt

nfpms:
  - formats: [deb, rpm]
    description: &summary Review and safely prune an OpenShift image registry
    homepage: &homepage https://github.com/prune-review/prune-review
    maintainer: The prune-review project
    license: Apache-2.0
    section: admin
    contents:
      # The underscore makes these `oc prune-review` and `kubectl prune-review`.
      - {type: symlink, src: prune-review, dst: /usr/bin/oc-prune_review, file_info: {mode: 0777}}
      - {type: symlink, src: prune-review, dst: /usr/bin/kubectl-prune_review, file_info: {mode: 0777}}
      - {src: .tools/completions/prune-review.bash, dst: /usr/share/bash-completion/completions/prune-review}
      - {src: .tools/completions/prune-review.fish, dst: /usr/share/fish/vendor_completions.d/prune-review.fish}
      - {src: .tools/completions/prune-review.zsh, dst: /usr/share/zsh/vendor-completions/_prune-review, packager: deb}
      - {src: .tools/completions/prune-review.zsh, dst: /usr/share/zsh/site-functions/_prune-review, packager: rpm}
      - {src: LICENSE, dst: /usr/share/doc/prune-review/copyright}
      - {src: README.md, dst: /usr/share/doc/prune-review/README.md}
      - {src: docs, dst: /usr/share/doc/prune-review/docs}
      - {src: deploy, dst: /usr/share/doc/prune-review/deploy}

# The manifest is written to dist/krew and attached to the release. No index is updated.
krews:
  - short_description: *summary
    description: |
      Shows why each tag revision in OpenShift's registry is kept or deleted, and
      how many bytes it frees, then deletes what you approve. It takes the flags
      of `oc adm prune images`.
    homepage: *homepage
    repository: {owner: prune-review, name: krew-index}
    skip_upload: true

# The image that `schedule` needs, built from source. It is not pushed.
# It needs a Docker engine, so `make release` skips it unless WITH_IMAGE is set.
dockers:
  - ids: [linux-amd64]
    image_templates: ["prune-review:{{ .Version }}"]
    dockerfile: deploy/Containerfile
    extra_files: [go.mod, go.sum, main.go, internal, kube, model, prune, registry, ui]
    build_flag_templates: ["--platform=linux/amd64", "--build-arg=VERSION={{ .Version }}"]
    skip_push: true

# Named here, so that a clone with no remote can build too.
release:
  github: {owner: prune-review, name: prune-review}
  extra_files:
    - glob: dist/krew/*.yaml
