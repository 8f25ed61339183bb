"""A game server for the card game Skyjo."""

__version__ = "1.2.0"
