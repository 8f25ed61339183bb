"""gRPC and HTTP. Both take every call through one gate to the same handlers."""
