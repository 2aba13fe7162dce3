"""Playing episodes: the one runner, its statistics, and records."""
