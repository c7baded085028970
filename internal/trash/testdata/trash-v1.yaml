---
{
  "apiVersion": "v1",
  "binaryData": {
    "items.json.gz": "H4sIAAAAAAAA/8yTz27kNgyHX6Xg2ZNQkqk/PvXQS+89NciBkqiJkbE9lTVBg2DevXDSxS6w2ewimwH24oMIEx9/5HfzBGurwhMMsN4tx2s+HncIHZzGDMP23X16iVKWKjA8wcyTwABpmaaxPdfWo6Stcj/O229/LOle6p8T7wU6KHXZ2v9z4scr+Zen40GuI68yKOggL+k0ydxe63s+d1DlYVzHZV5huHmCPO5lbc+srMkOwRiDVIJ3MRUq0SZNiMqLIbYiokj7ghaV8ei4V8ZKUsZqHTBwCQ46SFW4yUatUdud0jtNf6EZEAfEv7fZllNNG1eV/bi2+njVZG3Xn9P6HTrYyyyV27jMMKhz9zUppWTYEimLxBh7CckY0xeSSER96rEPzmQuGBWTt0SFdUgY2eTeRfwmqR4ovJ/09tzBaZUKA/BhTNu6WuX17q1AZG51lIstpAqvGxw03v9WZVoeJG8HObfx8ALldqh2qL6A2hI/Luv4/1jdJeJ/F9ftRvazhin4nge+cDZ9jBGTkoyBSiwqEqaI0nvnidFgJi7W56S4D+RSjORNMkkJ8YWu6xUPUCO7FJQYdJpiVEF55YN3pscsyWKPXEowQRu/vVhPokRlF01Gp94k9b+OBx+wkIt48AHxv4ergywHaeO8h6HVk7x48ZGB28QaUdkYktesYibnndY2RPJ+m7RY7QNLFhFjlbeUqQ82lBBEJbI/YPLtfwEAAP//cR1Vty0HAAA="
  },
  "data": {
    "apiVersion": "prune-review/v1",
    "sha256": "e11bdac015d0575fd4dd6a93a8ea68ae6898426f9f60701cb19d57964747b3a7"
  },
  "kind": "ConfigMap",
  "metadata": {
    "creationTimestamp": "2026-12-25T17:15:47Z",
    "labels": {
      "prune-review/group": "00000001",
      "prune-review/record": "trash"
    },
    "name": "trash-00000001-0000",
    "namespace": "prune-review",
    "resourceVersion": "3",
    "uid": "5a4db0c5-0000-4000-8000-000000000002"
  }
}
---
{
  "apiVersion": "image.openshift.io/v1",
  "kind": "ImageStream",
  "metadata": {
    "creationTimestamp": "2026-12-25T17:15:47Z",
    "name": "trash-00000001-0000",
    "namespace": "prune-review",
    "resourceVersion": "6",
    "uid": "5a4db0c5-0000-4000-8000-000000000004"
  },
  "spec": {
    "lookupPolicy": {
      "local": false
    }
  },
  "status": {
    "dockerImageRepository": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000",
    "publicDockerImageRepository": "127.0.0.1:33281/prune-review/trash-00000001-0000",
    "tags": [
      {
        "items": [
          {
            "created": "2026-12-25T17:15:47Z",
            "dockerImageReference": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:020a7c91e30725bb191818987340dec6040aff93923840de685e1e1d7b3d071a",
            "generation": 1,
            "image": "sha256:020a7c91e30725bb191818987340dec6040aff93923840de685e1e1d7b3d071a"
          }
        ],
        "tag": "020a7c91e30725bb191818987340dec6040aff93923840de685e1e1d7b3d071a"
      },
      {
        "items": [
          {
            "created": "2026-12-25T17:15:47Z",
            "dockerImageReference": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:5cc3a6551605a0b4e9c3334f5eb5554c404973daf0b1a58655fa29c0ba3d47b0",
            "generation": 1,
            "image": "sha256:5cc3a6551605a0b4e9c3334f5eb5554c404973daf0b1a58655fa29c0ba3d47b0"
          }
        ],
        "tag": "5cc3a6551605a0b4e9c3334f5eb5554c404973daf0b1a58655fa29c0ba3d47b0"
      },
      {
        "items": [
          {
            "created": "2026-12-25T17:15:47Z",
            "dockerImageReference": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:6ca20016b9c82a1bd57872269b58825bbf6289aedeee361865d54969f99e1c56",
            "generation": 1,
            "image": "sha256:6ca20016b9c82a1bd57872269b58825bbf6289aedeee361865d54969f99e1c56"
          }
        ],
        "tag": "6ca20016b9c82a1bd57872269b58825bbf6289aedeee361865d54969f99e1c56"
      },
      {
        "items": [
          {
            "created": "2026-12-25T17:15:47Z",
            "dockerImageReference": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:8fad34bbb0c1ed095fbf1b50cb0e48785a030d5af68dc1a4957cbb583c3c1e5a",
            "generation": 1,
            "image": "sha256:8fad34bbb0c1ed095fbf1b50cb0e48785a030d5af68dc1a4957cbb583c3c1e5a"
          }
        ],
        "tag": "8fad34bbb0c1ed095fbf1b50cb0e48785a030d5af68dc1a4957cbb583c3c1e5a"
      },
      {
        "items": [
          {
            "created": "2026-12-25T17:15:47Z",
            "dockerImageReference": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:933305f987bcf5fb6c250018e35a6eee1528f06013807a4136ec13622909af97",
            "generation": 1,
            "image": "sha256:933305f987bcf5fb6c250018e35a6eee1528f06013807a4136ec13622909af97"
          }
        ],
        "tag": "933305f987bcf5fb6c250018e35a6eee1528f06013807a4136ec13622909af97"
      }
    ]
  }
}
---
{
  "apiVersion": "apps/v1",
  "kind": "ReplicaSet",
  "metadata": {
    "annotations": {
      "prune-review/api-version": "prune-review/v1",
      "prune-review/source": "configmap/trash-00000001-0000"
    },
    "creationTimestamp": "2026-12-25T17:15:47Z",
    "labels": {
      "prune-review/hold": "trash"
    },
    "name": "trash-00000001-0000",
    "namespace": "prune-review",
    "resourceVersion": "4",
    "uid": "5a4db0c5-0000-4000-8000-000000000003"
  },
  "spec": {
    "replicas": 0,
    "selector": {
      "matchLabels": {
        "prune-review/hold-name": "trash-00000001-0000"
      }
    },
    "template": {
      "metadata": {
        "labels": {
          "prune-review/hold-name": "trash-00000001-0000"
        }
      },
      "spec": {
        "automountServiceAccountToken": false,
        "containers": [
          {
            "image": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:020a7c91e30725bb191818987340dec6040aff93923840de685e1e1d7b3d071a",
            "name": "i0",
            "resources": {}
          },
          {
            "image": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:5cc3a6551605a0b4e9c3334f5eb5554c404973daf0b1a58655fa29c0ba3d47b0",
            "name": "i1",
            "resources": {}
          },
          {
            "image": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:6ca20016b9c82a1bd57872269b58825bbf6289aedeee361865d54969f99e1c56",
            "name": "i2",
            "resources": {}
          },
          {
            "image": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:8fad34bbb0c1ed095fbf1b50cb0e48785a030d5af68dc1a4957cbb583c3c1e5a",
            "name": "i3",
            "resources": {}
          },
          {
            "image": "image-registry.openshift-image-registry.svc:5000/prune-review/trash-00000001-0000@sha256:933305f987bcf5fb6c250018e35a6eee1528f06013807a4136ec13622909af97",
            "name": "i4",
            "resources": {}
          }
        ],
        "nodeSelector": {
          "prune-review/hold": "never"
        }
      }
    }
  },
  "status": {
    "replicas": 0
  }
}
