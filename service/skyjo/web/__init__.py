"""Pages for the browser. They are plain clients of the HTTP API."""
