"""`skyjo copy`: every game and both feeds, from one store to another."""
