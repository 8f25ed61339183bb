"""Many calls over one connection. gRPC and the WebSocket each give it a `Link`."""
