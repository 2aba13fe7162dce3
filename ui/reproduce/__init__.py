"""The published results, computed by teachgym's own solver and agents and set beside their expected values."""

from collections.abc import Callable, Iterator

from teachgym.ui.plots import Chart
from teachgym.ui.reproduce import active, dimensions, learners, mistakes, monomials, pac, teaching
from teachgym.ui.reproduce.results import Result

#: Each topic's heading, and what computes its results and figures.
TOPICS: dict[str, tuple[str, Callable[[], Iterator[Result | Chart]]]] = {
    "teaching": ("Teaching with at most k examples (Kobayashi and Shinohara)", teaching.results),
    "monomials": ("Monomials (Kobayashi and Shinohara; Goldman and Kearns)", monomials.results),
    "dimensions": ("Recursive teaching, VC and Littlestone dimensions", dimensions.results),
    "mistakes": ("Mistake bounds (Littlestone)", mistakes.results),
    "pac": ("PAC learning (Haussler)", pac.results),
    "active": ("Active learning by splitting (Dasgupta)", active.results),
    "bayes": ("Teaching a Bayesian learner (the model of Singla et al.)", learners.bayes_results),
    "hidden": ("Teaching a hidden learner, and a classroom", learners.hidden_results),
}


def reproduce(topic: str) -> Iterator[Result | Chart]:
    """A topic's results and figures. An error on the way is one more mismatch, and ends the topic."""
    try:
        yield from TOPICS[topic][1]()
    except Exception as error:
        yield Result("The rest of this topic", f"{type(error).__name__}: {error}", "no error", holds=False)
