apiVersion: prune-review/v1
kind: Policy
keepTagRevisions: 3
keepYoungerThan: 1h
# To remove whole tags as well:
# rules:
#   - streams: ["ci-*/*"]
#     tags: ["commit-*"]
#     keepTags: 10
#     keepTagsYoungerThan: 14d
