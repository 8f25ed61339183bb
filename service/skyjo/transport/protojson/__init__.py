"""The API's messages as JSON, for HTTP, sessions and webhooks alike."""
