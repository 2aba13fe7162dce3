"""The state and the words of every mode. Nothing here draws."""
