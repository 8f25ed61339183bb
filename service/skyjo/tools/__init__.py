"""The programs behind every command but `skyjo serve`. The server imports none of them."""
