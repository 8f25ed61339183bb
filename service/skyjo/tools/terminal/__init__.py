"""Skyjo in a terminal. It shows `GameView` and `Event` messages, from a server or from a game in this process."""
