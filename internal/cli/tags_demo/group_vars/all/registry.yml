registry: registry.example/cloud
