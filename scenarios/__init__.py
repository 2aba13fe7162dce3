"""Data only: scenarios, the quiz, the benchmark suite and example tournaments."""
