"""Moves and watches through sessions: one implementation, and a thin end for each transport."""
