"""gRPC, HTTP and sessions, which take every call through one gate to the same handlers, and webhooks."""
