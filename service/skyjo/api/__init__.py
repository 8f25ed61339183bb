"""The API's calls: who may make each, and what it does."""
