"""Teaching a Bayesian learner, and one that is hidden. An error is a share of the instances."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from teachgym.agents.classroom import Classroom
from teachgym.agents.mixture import Mixture
from teachgym.envs.teach import TeachEnv
from teachgym.families import intervals
from teachgym.play.match import Match
from teachgym.rl.values import ExactValues
from teachgym.scenario import load_class
from teachgym.solver.against import solve_against
from teachgym.ui.plots import BLUE, RED, Chart, Panel, Series
from teachgym.ui.reproduce.results import Result, equal

# For each noise: the least error at k = 1, the same with no lie, and the least at k = 2.
_WHITE_LIE = {0: "1/5 4/15 1/10", 0.05: "31/120 17/60 481/3810", 0.1: "3/10 3/10 141/910", 0.2: "1/3 1/3 23/105"}


def bayes_results() -> Iterator[Result | Chart]:
    concepts = load_class("white-lie")

    def least(noise: float, k: int, max_lies: int | None = None) -> tuple[float, int]:
        lesson = solve_against(concepts, "ABCDE", k, {"name": "bayes", "noise": noise}, max_lies, budget=None)
        return lesson.error, lesson.lies

    yield _fractions("white-lie: expected error before any example", [least(0.1, 0)[0]], "13/30")
    for noise, expected in _WHITE_LIE.items():
        errors = [least(noise, *limits)[0] for limits in ((1, None), (1, 0), (2, None))]
        yield _fractions(f"Noise {noise}: error at k = 1, at k = 1 with no lie, and at k = 2", errors, expected)
    yield equal("Lies told at k = 1, for those noises", [least(noise, 1)[1] for noise in _WHITE_LIE], [1, 1, 0, 0])
    yield equal("Lies told at k = 2, for those noises", [least(noise, 2)[1] for noise in _WHITE_LIE], [0, 0, 0, 0])
    episode = Match("white-lie", "optimal", "halving").play()
    yield equal("Against halving: the optimal teacher's error and lies", [episode.error, episode.lies], [0, 0])

    noises = np.linspace(0, 0.2, 21).tolist()
    series = [
        Series(label, noises, [least(noise, 1, lies)[0] for noise in noises], colour)
        for label, lies, colour in (("honest", 0, BLUE), ("with lies", None, RED))
    ]
    panel = Panel("white-lie, k = 1", "the learner's noise", "least expected error", series, x_scale="linear")
    yield Chart("bayes", "The white lie pays only while the teacher is trusted", "Exact values.", [panel])


def hidden_results() -> Iterator[Result]:
    concepts, target = intervals(7), "2..4"
    sizes = concepts.matrix.sum(axis=1)
    learners = [{"name": "bayes", "answer": "map", "prior": base**sizes} for base in (0.5, 2.0)]

    def values(views: list[str]) -> Iterator[ExactValues]:
        for k in range(5):
            env = TeachEnv(concepts=concepts, k=k, target=target, max_lies=0, learner=Mixture(learners), views=views)
            env.reset(seed=0)
            yield ExactValues(env)

    seen = list(values(["guesses"]))
    told = [-one.informed_value for one in seen]
    yield _fractions("Told which of two learners it has: error at k = 0, 1, ...", told, "1/2 2/7 0 0 0")
    yield _fractions("Hidden, seeing its guesses", [-one.value for one in seen], "1/2 5/14 1/7 0 0")
    yield _fractions("Hidden, with no guesses", [-one.value for one in values([])], "1/2 5/14 3/14 1/7 0")
    for score, expected in (("mean", "1/2 5/14 3/14 1/7 0"), ("worst", "4/7 3/7 2/7 2/7 0")):
        errors = [solve_against(concepts, target, k, Classroom(learners, score), 0).error for k in range(5)]
        yield _fractions(f"Both in a classroom, scored by the {score}", errors, expected)


def _fractions(claim: str, errors: Iterable[float], expected: str) -> Result:
    """An error that is within rounding of a simple fraction is that fraction."""
    nearest = ((error, Fraction(error).limit_denominator(10**5)) for error in errors)
    computed = [fraction if abs(error - fraction) < 1e-12 else error for error, fraction in nearest]
    return equal(claim, computed, [Fraction(text) for text in expected.split()])
