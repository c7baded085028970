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
            - "${base-path}/internal/sandbox/*.go"
            - "!$test"
          deny: &ours
            - pkg: github.com/prune-review/prune-review/
              desc: see the table of packages in docs/design.md
        pure:
          list-mode: lax
          files:
            - "${base-path}/prune/*.go"
            - "${base-path}/internal/leftovers/*.go"
            - "${base-path}/internal/leftovers/kinds/*.go"
            - "${base-path}/internal/events/*.go"
            - "${base-path}/internal/tags/*.go"
            - "${base-path}/internal/text/*.go"
            - "${base-path}/internal/input/*.go"
            - "${base-path}/internal/retry/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/internal/leftovers/kinds
            - github.com/prune-review/prune-review/model
          deny: *ours
        clients:
          list-mode: lax
          files:
            - "${base-path}/kube/*.go"
            - "${base-path}/kube/internal/**"
            - "${base-path}/registry/*.go"
            - "${base-path}/internal/state/*.go"
            - "${base-path}/internal/ansible/**"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/internal/leftovers/kinds
            - github.com/prune-review/prune-review/internal/ansible/
            - github.com/prune-review/prune-review/kube/internal/
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/internal/input
            - github.com/prune-review/prune-review/internal/retry
          deny: *ours
        ui:
          list-mode: lax
          files:
            - "${base-path}/ui/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/text
            - github.com/prune-review/prune-review/internal/termquiet
          deny: *ours
        apply:
          list-mode: lax
          files:
            - "${base-path}/internal/apply/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/internal/events
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/prune
            - github.com/prune-review/prune-review/internal/input
            - github.com/prune-review/prune-review/internal/retry
          deny: *ours
        remove:
          list-mode: lax
          files:
            - "${base-path}/internal/leftovers/remove/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/internal/events
          deny: *ours
        upgrade:
          list-mode: lax
          files:
            - "${base-path}/internal/leftovers/upgrade/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/kube
            - github.com/prune-review/prune-review/internal/leftovers
            - github.com/prune-review/prune-review/internal/input
            - github.com/prune-review/prune-review/internal/text
          deny: *ours
        format:
          list-mode: lax
          files:
            - "${base-path}/internal/format/*.go"
            - "!$test"
          allow:
            - github.com/prune-review/prune-review/model
            - github.com/prune-review/prune-review/internal/text
            - github.com/prune-review/prune-review/internal/input
            - github.com/prune-review/prune-review/internal/retry
          deny: *ours
