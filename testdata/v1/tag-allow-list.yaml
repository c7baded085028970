apiVersion: prune-review/v1
kind: TagAllowList
allow:
  - ref: legacy-exporter:*
    reason: the service is off everywhere, and goes in the next release
  - variable: vendor_*_image_full
    reason: each site gives the vendor's tag with -e
