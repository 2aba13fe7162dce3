"""Online learning: exact worst cases on small classes, the adversary, and long random streams."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from teachgym.agents.halving import Halving
from teachgym.agents.parts.linear import LinearThreshold
from teachgym.agents.perceptron import SparsePerceptron
from teachgym.agents.soa import StandardOptimal
from teachgym.agents.winnow import SparseWinnow
from teachgym.agents.winnow1 import SparseWinnow1
from teachgym.concepts import ConceptClass
from teachgym.families import disjunctions, powerset
from teachgym.measures import littlestone_dimension, mistake_bound
from teachgym.play.match import Match
from teachgym.registry import make_agent
from teachgym.scenario import load_class
from teachgym.ui.plots import BLUE, GREEN, RED, Chart, Panel, Series
from teachgym.ui.reproduce.results import Result, always, equal, growth, random_classes, within

_NS = [16, 32, 64, 128, 256, 512]
_RELEVANT = 3
_STREAMS = 3
_EXAMPLES_A_FEATURE = 16
_PATIENCE = 60  # seconds; a broken learner may have endless states


# The search trusts a bound that a learner's own class declares, and here that bound is the claim to check.
class _UnboundedHalving(Halving):
    remembers = "version space"


class _UnboundedSoa(StandardOptimal):
    remembers = "version space"


class _Linear(NamedTuple):
    name: str
    label: str
    sparse: Callable[[int], LinearThreshold]
    formula: str
    bound: Callable[[int, int], float]
    colour: str


_WINNOWS = [
    _Linear("winnow", "Winnow2", SparseWinnow, "2 + 3r(1 + log2 n)", lambda n, r: 2 + 3 * r * (1 + math.log2(n)), BLUE),
    _Linear("winnow1", "Winnow1", SparseWinnow1, "2r log2 n + 2", lambda n, r: 2 * r * math.log2(n) + 2, GREEN),
]
# Novikoff's bound: weights of 2 on the r variables and a threshold of 1 separate with margin 1.
_PERCEPTRON = _Linear(
    "perceptron", "Perceptron", SparsePerceptron, "(4r + 1)(n + 1)", lambda n, r: (4 * r + 1) * (n + 1), RED
)


def results() -> Iterator[Result | Chart]:
    yield from _version_space_learners()
    yield from _candidate_elimination()
    yield from _winnow_updates()
    for learner in [*_WINNOWS, _PERCEPTRON]:
        sizes = [(n, r) for n in range(2, 4 if learner is _PERCEPTRON else 6) for r in range(1, min(n, 3) + 1)]
        yield always(
            f"{learner.label}: exact worst case <= {learner.formula}, n = 2 to {sizes[-1][0]}",
            (
                mistake_bound(disjunctions(n, r), learner.name, _first_variables(r), _PATIENCE) <= learner.bound(n, r)
                for n, r in sizes
            ),
        )
    sampled = [(n, r, disjunctions(n, r, samples=100, seed=n + r)) for n in (8, 16, 32) for r in (1, 2)]
    for learner in _WINNOWS:
        yield always(
            f"{learner.label}: within its bound against the adversary, n up to 32",
            (_forced(concepts, learner.name, 100) <= learner.bound(n, r) for n, r, concepts in sampled),
        )
    yield from _streams()


def _first_variables(r: int) -> str:
    return " or ".join(f"v{variable}" for variable in range(1, r + 1))


def _forced(concepts: ConceptClass, learner: str, rounds: int) -> int:
    return Match(concepts=concepts, teacher="adversary", learner=learner, game="predict", k=rounds).play().mistakes


def _version_space_learners() -> Iterator[Result]:
    classes = {concepts: littlestone_dimension(concepts) for concepts in random_classes(12)}
    yield always(
        "Halving: exact worst case <= log2 of the class size, on random classes",
        (mistake_bound(c, _UnboundedHalving(c), time_limit=_PATIENCE) <= math.log2(c.n_concepts) for c in classes),
    )
    yield always(
        "SOA: exact worst case = the Littlestone dimension, on random classes",
        (mistake_bound(c, _UnboundedSoa(c), time_limit=_PATIENCE) == dimension for c, dimension in classes.items()),
    )
    yield always(
        "The adversary forces the Littlestone dimension from each of six learners",
        (
            _forced(concepts, learner, dimension) == dimension
            for learner in ("halving", "soa", "candidate-elimination", "random-consistent", "winnow", "perceptron")
            for concepts, dimension in classes.items()
        ),
    )


def _candidate_elimination() -> Iterator[Result]:
    concepts = load_class("conjunctions")

    def members_of_s(target: int) -> Iterator[int]:
        learner, seen_positive = make_agent("candidate-elimination", concepts), False
        for instance in np.random.default_rng(target).permutation(concepts.n_instances).tolist():
            learner.learn(instance, label := concepts.label(target, instance))
            if seen_positive := seen_positive or label:
                yield len(learner.S)

    yield always(
        "Candidate elimination on conjunctions: S has one member after a positive example",
        (size == 1 for target in range(len(concepts)) for size in members_of_s(target)),
    )
    concepts = load_class("subset-trap")
    learner = make_agent("candidate-elimination", concepts)
    boundaries = ["{" + " ".join(concepts.names[row] for row in rows) + "}" for rows in (learner.S, learner.G)]
    yield equal("Candidate elimination on subset-trap: S, which has several, and G", boundaries, ["{A B}", "{ABC}"])


def _winnow_updates() -> Iterator[Result]:
    concepts = ConceptClass(powerset(3).matrix, features=[[1, 0, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]])
    for learner, expected in zip(_WINNOWS, ([2, 1, 0.5, 1], [0, 0, 0, 1]), strict=True):
        agent = make_agent(learner.name, concepts)
        for instance, label in (0, True), (1, True), (2, False):
            agent.learn(instance, label)
        yield equal(f"{learner.label}: weights after 1000+, 1100+, 1110-", agent.weights.tolist(), expected)


def _streams() -> Iterator[Result | Chart]:
    learners = [_PERCEPTRON, *_WINNOWS]
    runs = np.array([[_stream_mistakes(learners, n, seed) for seed in range(_STREAMS)] for n in _NS])
    measured, bounds = [], []
    for learner, mistakes in zip(learners, runs.transpose(2, 0, 1), strict=True):
        means, limits = mistakes.mean(axis=1).tolist(), [learner.bound(n, _RELEVANT) for n in _NS]
        yield always(
            f"{learner.label}: within its bound on random streams, n up to {_NS[-1]}",
            np.less_equal(mistakes.T, limits).flat,
        )
        least, most, like = (0.7, 1.2, "n") if learner is _PERCEPTRON else (None, 0.4, "log n")
        yield within(
            f"{learner.label}: mistakes grow like {like} (the power of n)",
            growth(_NS, means),
            least,
            most,
            estimate=True,
        )
        measured.append(Series(learner.label, _NS, means, learner.colour))
        bounds.append(Series(f"bound: {learner.formula}", _NS, limits, learner.colour, "theory"))
    winnows = [series for pair in zip(measured[1:], bounds[1:], strict=True) for series in pair]
    yield Chart(
        "mistakes",
        f"Mistakes on a disjunction of r = {_RELEVANT} out of n features",
        f"Estimates: the mean of {_STREAMS} random streams of {_EXAMPLES_A_FEATURE}n examples, half of them positive. "
        "Each irrelevant feature is on half the time.",
        [
            Panel("The perceptron and Winnow", "features, n", "mistakes", measured),
            Panel("Winnow against its bounds", "features, n", "mistakes", winnows, x_scale="log", y_top=125),
        ],
    )


def _stream_mistakes(learners: list[_Linear], n: int, seed: int) -> list[int]:
    densities = np.where(np.arange(n) < _RELEVANT, 1 - 0.5 ** (1 / _RELEVANT), 0.5)
    vectors = np.random.default_rng([n, seed]).random((_EXAMPLES_A_FEATURE * n, n), np.float32) < densities
    labels = vectors[:, :_RELEVANT].any(axis=1)
    return [int(learner.sparse(n).learn_many(vectors, labels).sum()) for learner in learners]
