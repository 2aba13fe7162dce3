"""Teach in words, for language models."""
