"""Shares the core: work that is long or can wait runs in short slices between the calls."""
