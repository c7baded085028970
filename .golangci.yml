version: "2"

run:
  build-tags: [e2e]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: none
  enable: [bodyclose, depguard, errcheck, errorlint, exhaustive, govet, ineffassign, staticcheck, unused]
  settings:
    errcheck:
      # Nothing is left to do about a terminal that takes no more text.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    exhaustive:
      default-signifies-exhaustive: true
    # The layers of docs/design.md: each rule lists what some packages may import of ours.
    # internal/cli and the tests may import everything.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files:
            - "${base-path}/model/*.go"
            - "${base-path}/internal/fault/*.go"
            - "${base-path}/internal/input/*.go"
            - "${base-path}/internal/kubeapi/*.go"
            - "${base-path}/internal/seq/*.go"
            - "${base-path}/internal/termquiet/*.go"
            - "${base-path}/internal/sandbox/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/internal/seq
          deny: &ours
            - pkg: github.com/prune-review/prune-review/
              desc: see the layers in docs/design.md
        pure:
          list-mode: lax
          files:
            - "${base-path}/prune/*.go"
            - "${base-path}/internal/leftovers/*.go"
            - "${base-path}/internal/leftovers/kinds/*.go"
            - "${base-path}/internal/tags/*.go"
            - "${base-path}/internal/text/*.go"
            - "${base-path}/internal/events/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/internal/leftovers/kinds
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/text
          deny: *ours
        suggestions:
          list-mode: lax
          files:
            - "${base-path}/internal/suggest/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/text
          deny: *ours
        history:
          list-mode: lax
          files:
            - "${base-path}/internal/history/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/text
          deny: *ours
        plumbing:
          list-mode: lax
          files:
            - "${base-path}/internal/retry/*.go"
            - "${base-path}/internal/pool/*.go"
            - "${base-path}/internal/folders/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/internal/retry
          deny: *ours
        clients:
          list-mode: lax
          files:
            - "${base-path}/kube/**"
            - "${base-path}/registry/**"
            - "${base-path}/internal/operator/*.go"
            - "${base-path}/internal/state/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/kube/internal/
            - github.com/prune-review/prune-review/registry/internal/
            - github.com/prune-review/prune-review/internal/fault
            - github.com/prune-review/prune-review/internal/input
            - github.com/prune-review/prune-review/internal/kubeapi
            - github.com/prune-review/prune-review/internal/leftovers/kinds
            - github.com/prune-review/prune-review/internal/operator
            - github.com/prune-review/prune-review/internal/repos$
            - github.com/prune-review/prune-review/internal/retry
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/text
          deny: *ours
        files:
          list-mode: lax
          files:
            - "${base-path}/internal/files/*.go"
            - "${base-path}/internal/snapshotcache/*.go"
            - "${base-path}/internal/report/*.go"
            - "${base-path}/internal/policy/*.go"
            - "${base-path}/internal/journal/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/fault
            - github.com/prune-review/prune-review/internal/files
            - github.com/prune-review/prune-review/internal/folders
            - github.com/prune-review/prune-review/internal/input
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/suggest
            - github.com/prune-review/prune-review/internal/text
            - github.com/prune-review/prune-review/internal/history$
          deny: *ours
        holds:
          list-mode: lax
          files:
            - "${base-path}/internal/protect/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/state
            - github.com/prune-review/prune-review/internal/text
          deny: *ours
        storage:
          list-mode: lax
          files:
            - "${base-path}/internal/storage/**"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/fault
            - github.com/prune-review/prune-review/internal/kubeapi
            - github.com/prune-review/prune-review/internal/operator
            - github.com/prune-review/prune-review/internal/repos
            - github.com/prune-review/prune-review/internal/retry
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/storage
            - github.com/prune-review/prune-review/internal/text
          deny: *ours
        any-registry:
          list-mode: lax
          files:
            - "${base-path}/internal/repos/**"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/events
            - github.com/prune-review/prune-review/internal/fault
            - github.com/prune-review/prune-review/internal/files
            - github.com/prune-review/prune-review/internal/folders
            - github.com/prune-review/prune-review/internal/journal
            - github.com/prune-review/prune-review/internal/pool
            - github.com/prune-review/prune-review/internal/repos
            - github.com/prune-review/prune-review/internal/retry
          deny: *ours
        executors:
          list-mode: lax
          files:
            - "${base-path}/internal/apply/*.go"
            - "${base-path}/internal/leftovers/remove/*.go"
            - "${base-path}/internal/trash/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/events
            - github.com/prune-review/prune-review/internal/fault
            - github.com/prune-review/prune-review/internal/journal
            - github.com/prune-review/prune-review/internal/pool
            - github.com/prune-review/prune-review/internal/retry
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/storage$
            - github.com/prune-review/prune-review/internal/kubeapi
            - github.com/prune-review/prune-review/internal/state
            - github.com/prune-review/prune-review/internal/text
            - github.com/prune-review/prune-review/internal/trash
          deny: *ours
        screen:
          list-mode: lax
          files:
            - "${base-path}/ui/**"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/ui/internal/
            - github.com/prune-review/prune-review/internal/seq
            - github.com/prune-review/prune-review/internal/suggest
            - github.com/prune-review/prune-review/internal/termquiet
            - github.com/prune-review/prune-review/internal/text
            - github.com/prune-review/prune-review/internal/storage$
            - github.com/prune-review/prune-review/internal/history$
          deny: *ours
        # This covers the application layer, and any package that no rule above names.
        below-the-command-line:
          list-mode: lax
          files:
            - "${base-path}/internal/**"
            - "!${base-path}/internal/cli/**"
            - "!${base-path}/internal/bench/**"
            - "!${base-path}/internal/sandbox/**"
            - "!$test"
          deny:
            - pkg: github.com/prune-review/prune-review/internal/cli
              desc: only main may import the command line
            - pkg: github.com/prune-review/prune-review/ui
              desc: only the command line opens the screen
            - pkg: github.com/prune-review/prune-review/internal/sandbox
              desc: the sandbox is for the demos, tests and benchmarks
            - pkg: github.com/spf13/
              desc: flags belong to internal/cli
