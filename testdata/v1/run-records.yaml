apiVersion: v1
binaryData:
  items.json.gz: H4sIAAAAAAAA/8TPTUoEMRAF4Ks0tc5gpTp/nbVHcKW4qCSV7oaeH5KMG/HuMuIJ3Lh78B48vrdP6KMJnyFC3663J77toGDwChEOHtIHKCj7+giPCZN1MScrJZuakkaTwpKTFnJYMaOX7A1h8JZ9yNrXUGYrNpAUqsHqUo0YUJCb8JACEQjJnbQ+kX3BOSJGxFdQ0O6HQITrUU5NPva+Xy+g4Cy98/pbSJvGxpdpbDId3Mc0T7d736SDgv3MqzzLIT8no93lS/3JmhY3B8k2o3HVloRzLWbBtDgryXpLSJqxCgWt65x8YBLDtRghSs67/7G+fwcAAP//duDUDtkBAAA=
data:
  apiVersion: prune-review/v1
  sha256: 4660b31dfec10b21a5b17a7bf6dd172e8e57b0ea24bf139b2242af90dfe71a75
kind: ConfigMap
metadata:
  labels:
    prune-review/group: 20261225-030000-d639
    prune-review/record: removed
  name: removed-20261225-030000-d639-0000
  namespace: prune-review
---
apiVersion: v1
binaryData:
  items.json.gz: H4sIAAAAAAAA/2yQwU7zMBCE32XOzl/HafODj70hISFVnEAc3HgLFokT7TpFVdV3R04CFImbZ7ya+TTPZwQPC6NNXRqzKXSltdaFr6tbKIxCDIuBx0gMBdek0EdYeGopkYeCEB+no7eUBrGrlRvCv0SSbL1eV1DwfNqNEfbgWiEFGZuGRGATj1kmxzloRihKU5jNo66s1lbrpym/6aMXWK0wtC7CnsF0DBL6OLszy+4P765zr3RtbNt+P2tJPZPfntLyf2C6lqEb+sz15VwUfB8pl0ticp3AluoaxCi07kR8H+L7nNG5GA4k6cfZf9eHhcz8bi71+mbzv74oyOA4z5LRXGiXJ9O018NH1sugFBOHKevy8hkAAP//K7q5ks8BAAA=
data:
  apiVersion: prune-review/v1
  sha256: 5c35656ffb2ee7e8c5cb46f6fd6a6d2deca47101e9e08d4d875d0ccce09f49c6
kind: ConfigMap
metadata:
  labels:
    prune-review/group: 20261225-030000-d639
    prune-review/record: run
  name: run-20261225-030000-d639-0000
  namespace: prune-review
