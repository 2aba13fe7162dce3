"""Teaching as a game."""

from teachgym.concepts import ConceptClass
from teachgym.errors import InputError, TimeLimitError

__all__ = ["ConceptClass", "InputError", "TimeLimitError"]
