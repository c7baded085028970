apiVersion: prune-review/v1
kind: TagSources
roles: {path: roles}
vars:
  - {path: group_vars/all}
pushed: {path: sbom.yml}
