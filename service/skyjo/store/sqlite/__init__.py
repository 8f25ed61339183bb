"""The store in one SQLite file, which needs nothing installed. It is for one process."""
