"""Keeps the matches in the store: the one path for every change, and all that the server does to a game by itself."""
