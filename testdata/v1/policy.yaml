# A policy that uses every key of format version 1.
apiVersion: prune-review/v1
kind: Policy
keepTagRevisions: 5
keepYoungerThan: 2d
skipKinds: [widgets.acme.example]
rules:
  - streams: [shop/base]
    tags: [1.10, on]
  - streams: ["ci-*"]
    tags: ["commit-*"]
    keepTags: 10
    keepTagsYoungerThan: 2w
    keepTagRevisions: 1
pins:
  - ref: shop/api@sha256:9f2c41d07ab3
    reason: évidence for the audit
    until: 2027-06-30
  - ref: shop/api:v1.*
