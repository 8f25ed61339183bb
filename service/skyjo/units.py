"""The server's one unit of time is the millisecond, for moments and for lengths alike."""

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
