"""The story: short chapters, each a few steps on a small game."""
