"""The service's calls, as (caller, request) to response, and all that happens to a game between them."""
