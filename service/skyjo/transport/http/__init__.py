"""The API over HTTP, by the routes in the protos, and the pages that go with it."""
