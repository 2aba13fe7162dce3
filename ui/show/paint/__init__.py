"""Drawing and input that know nothing of the game."""
