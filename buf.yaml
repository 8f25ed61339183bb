version: v2
modules:
  - path: proto
  # google/api/*.proto, which `make generate` and `make lint` copy here from googleapis-common-protos.
  - path: .tools/proto-imports
lint:
  use:
    - STANDARD
breaking:
  use:
    - FILE
