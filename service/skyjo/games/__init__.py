"""The service: its calls, who may make them, and all that happens to a game between them."""
