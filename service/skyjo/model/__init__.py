"""What the service knows of a game, as plain values: the match, its tokens, its next duty and its stored form."""
