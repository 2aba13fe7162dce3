"""Teaching in words, for language models. Nothing here calls a model."""

from teachgym.text.scoring import Score, score
from teachgym.text.summary import Summary, grade
from teachgym.text.tasks import make_tasks

__all__ = ["Score", "Summary", "grade", "make_tasks", "score"]
