"""Tells callers of changes as they happen, on whichever replica those were made."""
