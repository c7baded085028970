docker_registry: registry.example
docker_namespace: cloud
image_prefix: "{{ docker_registry ~ '/' if docker_registry else '' }}{{ docker_namespace }}"
