"""`skyjo verify`: reads a saved record, and replays it."""
