apiVersion: prune-review/v1
kind: TagSources
ansibleCore: "2.18"
roles:
  git: https://git.example/cloud/playbooks.git
  path: ansible/roles
  ref: stable/2025.1
  patches: {git: ../installer, path: patches/2025.1, ref: main}
  recorded: {image: registry.example/cloud/installer:4.2.0, label: org.example.playbooks-commit}
vars:
  - {name: site, git: ../site, path: group_vars/all, ref: main}
  - {path: versions.yml.j2, context: release.yml}
pushed:
  image: registry.example/cloud/sbom:4.2.0
  path: /images.yml
  recorded: {image: registry.example/cloud/installer:4.2.0, label: org.example.sbom-digest}
