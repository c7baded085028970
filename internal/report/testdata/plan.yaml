apiVersion: prune-review/v1
kind: Plan
cluster:
  server: https://api.prod.example:6443
taken: "2026-12-25T08:00:00Z"
policy:
  keepTagRevisions: 1
  keepYoungerThan: "1h"
  exclude:
  - "openshift*"
  rules:
  - tags:
    - "commit-*"
    keepTags: 2
  pins:
  - ref: "shop/api:v1.*"
    reason: audit
    until: "2026-12-25T00:00:00Z"
inputs:
  policy: "/etc/prune-review/policy.yaml"
summary:
  revisions: 8
  deleteRevisions: 4
  deleteImages: 6
  deleteBlobs: 20
  storedBytes: 2147483648
  freedBytes: 419430400
  importedBytes: 0
revisions:
- stream: blog/web
  tag: "on"
  revision: 1
  digest: sha256:3a335344aea865a1fa412239b1bbadf3940cb85b9c5205b49b9d92b89486b223
  created: "2026-12-16T08:00:00Z"
  action: keep
  size: 251658240
  frees: 0
  reasons:
  - rule: keep-tag-revisions
    message: current image of this tag
- stream: blog/web
  tag: "on"
  revision: 2
  digest: sha256:167290eab21aca7a48719248a11fef7a64fa21f4b16995f59c0fc1b9c58d247e
  created: "2026-12-07T08:00:00Z"
  action: delete
  size: 293601280
  frees: 0
  reasons:
  - rule: old-revision
    message: older than the last push
- stream: shop/api
  tag: commit-1
  revision: 1
  digest: sha256:cfbe82cd4d2051bd24ccabc1535e51f6fc7a5e7ee36d26ed6fae2142b96fbde5
  created: "2026-12-16T08:00:00Z"
  action: delete
  size: 251658240
  frees: 62914560
  reasons:
  - rule: prune-tags
    message: "tag removed: the rule keeps 2"
- stream: shop/api
  tag: commit-1
  revision: 2
  digest: sha256:9417bab2c51047248ed0ae19f5cdc670839ff19a2c801dd760f80ef3c59d507a
  created: "2026-12-07T08:00:00Z"
  action: delete
  size: 293601280
  frees: 62914560
  reasons:
  - rule: old-revision
    message: older than the last push
  - rule: prune-tags
    message: "tag removed: the rule keeps 2"
- stream: shop/api
  tag: latest
  revision: 1
  digest: sha256:518404c85ee180e8fb5f6552af4d08eafd64baf080acacfe9d1af8ae5da847ac
  created: "2026-12-16T08:00:00Z"
  action: delete
  size: 251658240
  frees: 62914560
  reasons:
  - rule: marked-by-user
    message: marked by you
- stream: shop/api
  tag: latest
  revision: 2
  digest: sha256:191c4a1dc82f55d9b21898f78709a38d3c566d71a19ea169d352dfa93ce2b596
  created: "2026-12-07T08:00:00Z"
  action: keep
  size: 293601280
  frees: 0
  reasons:
  - rule: in-use
    message: used by statefulset/ledger in billing
    usedBy:
    - kind: StatefulSet
      group: apps
      namespace: billing
      name: ledger
      field: "spec.template.spec.containers[0].image"
      reference: registry.example/shop/api:stable
      via:
      - index
- stream: shop/api
  tag: v1.0
  revision: 1
  digest: sha256:69222a92e6d5a8cfc9d871da9cf13de12dce778afae799a2795d2eeedb12a733
  created: "2026-12-16T08:00:00Z"
  action: keep
  size: 251658240
  frees: 0
  reasons:
  - rule: pinned
    message: "pinned: audit"
  - rule: keep-tag-revisions
    message: current image of this tag
- stream: shop/base
  tag: "1.10"
  revision: 1
  digest: ""
  created: "2026-12-16T08:00:00Z"
  action: keep
  size: 0
  frees: 0
  reasons:
  - rule: reference-tag
    message: only refers to an outside image
images:
- digest: sha256:20aeff0494e828d188c704e1f488a589b15ae01d11f6cb129f62129caa6cc543
  untagged: true
  created: "2026-11-25T08:00:00Z"
  action: delete
  size: 9437184
  frees: 9437184
  reasons:
  - rule: untagged
    message: no stream lists it
- digest: sha256:167290eab21aca7a48719248a11fef7a64fa21f4b16995f59c0fc1b9c58d247e
  stream: blog/web
  created: "2026-12-07T08:00:00Z"
  action: delete
  size: 293601280
  frees: 0
  reasons: []
- digest: sha256:1b158839f8aa339e89bb50b1603e90ec68e0fd5565fe10a7cb32729fddf7070a
  stream: ci/cache
  untagged: true
  created: "2026-12-22T08:00:00Z"
  action: delete
  size: 94371840
  frees: 83886080
  reasons:
  - rule: untagged
    message: no stream lists it
warnings:
- tasks.tekton.dev was not read
