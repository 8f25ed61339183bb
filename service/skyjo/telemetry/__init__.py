"""Metrics, logs and traces. None of them ever holds a credential, a seed or a card."""
