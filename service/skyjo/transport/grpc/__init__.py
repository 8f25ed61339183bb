"""The API over gRPC, with health and reflection."""
