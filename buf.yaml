version: v2
modules:
  - path: proto
  - path: third_party/googleapis
lint:
  use:
    - STANDARD
breaking:
  use:
    - FILE
