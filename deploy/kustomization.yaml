# A nightly dry run, as `prune-review schedule` prints it.
# docs/scheduling.md says how to install it and let it delete.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - rbac.yaml
  - cronjob.yaml
configMapGenerator:
  - name: policy
    namespace: prune-review
    files: [policy.yaml]
    options: {disableNameSuffixHash: true}
images:
  - name: prune-review
    newName: image-registry.openshift-image-registry.svc:5000/prune-review/prune-review
    newTag: latest
