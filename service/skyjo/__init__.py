"""A game server for the card game Skyjo."""

__version__ = "1.1.0"
