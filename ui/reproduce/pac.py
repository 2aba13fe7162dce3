"""PAC learning: sample sizes, a worked case, and how often random examples fail."""

import math
from collections.abc import Iterator

import numpy as np

from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.families import intervals, singletons
from teachgym.measures import (
    haussler_sample_size,
    is_exhausted,
    least_exhausting_epsilon,
    vc_dimension,
    vc_sample_size,
)
from teachgym.play.match import Match
from teachgym.scenario import load_class
from teachgym.ui.plots import BLUE, GREEN, RED, Chart, Panel, Series
from teachgym.ui.reproduce.results import Result, equal, within

_EPSILON, _DELTA = 0.1, 0.2
_EPISODES = 500
_SIZES = range(0, 51, 5)


def results() -> Iterator[Result | Chart]:
    two_bits = load_class("two-bits")
    sizes = [haussler_sample_size(two_bits, epsilon, _DELTA) for epsilon in (0.1, 0.01)]
    yield equal("Haussler's sample size for 10 concepts, delta 0.2, epsilon 0.1 and 0.01", sizes, [40, 392])
    by_vc = vc_sample_size(vc_dimension(intervals(16)), _EPSILON, _DELTA)
    yield equal("Blumer et al.'s sample size for intervals (d = 2), delta 0.2, epsilon 0.1", by_vc, 1124)

    seen = [(list(two_bits.instance_names).index(name), name == "10") for name in ("00", "10")]
    left = VersionSpace(two_bits, seen).rows().tolist()
    yield equal(
        "two-bits: the version space after 00 and 10", [two_bits.names[row] for row in left], ["x1", "or", "xor"]
    )
    yield equal("two-bits: their errors", [two_bits.error(two_bits.matrix[row], "xor") for row in left], [0.5, 0, 0])
    yield equal("two-bits: the least epsilon that exhausts it", least_exhausting_epsilon(two_bits, "xor", seen), 0.5)

    # Nine rivals, each wrong on its own ninth of the weight, come close to the worst case for ten concepts.
    nine = singletons(9, empty=True)
    rates = {"two-bits": _failure_rates(two_bits, "xor"), "9 singletons": _failure_rates(nine, "empty")}
    for name, by_size in rates.items():
        yield within(f"{name}: how often 40 random examples fail to exhaust", by_size[40], most=_DELTA, estimate=True)
    exact = {size: _some_instance_unseen(9, size) for size in _SIZES}
    noise = 4 * math.sqrt(exact[20] * (1 - exact[20]) / _EPISODES)
    yield within(
        "9 singletons: how often 20 fail, against the exact rate +- 4 standard errors",
        rates["9 singletons"][20],
        exact[20] - noise,
        exact[20] + noise,
        estimate=True,
    )

    fine = range(_SIZES[-1] + 1)
    series = [
        Series("9 singletons and the empty target", _SIZES, list(rates["9 singletons"].values()), BLUE),
        Series("two-bits, target xor", _SIZES, list(rates["two-bits"].values()), GREEN),
        Series(
            "Haussler's bound, |H| exp(\u2212εm)",
            fine,
            [min(1, 10 * math.exp(-_EPSILON * m)) for m in fine],
            RED,
            "theory",
        ),
    ]
    yield Chart(
        "pac",
        "PAC failure rate against the bound",
        f"Estimates from {_EPISODES} episodes. A failure leaves a consistent concept whose error exceeds ε.",
        [Panel(f"Classes of |H| = 10, ε = {_EPSILON}", "random examples, m", "failure rate", series)],
    )


def _failure_rates(concepts: ConceptClass, target: str) -> dict[int, float]:
    match = Match(concepts=concepts, teacher="pac", k=_SIZES[-1], target=target)
    needed = [_enough(concepts, target, match.play(seed).examples) for seed in range(_EPISODES)]
    return {size: float(np.mean(np.array(needed) > size)) for size in _SIZES}


def _enough(concepts: ConceptClass, target: str, examples: list[tuple[int, bool]]) -> float:
    """The first of the sample sizes that exhausts the version space."""
    return next((size for size in _SIZES if is_exhausted(concepts, target, set(examples[:size]), _EPSILON)), math.inf)


def _some_instance_unseen(instances: int, draws: int) -> float:
    """The coupon collector's chance, by inclusion and exclusion."""
    missed = range(1, instances + 1)
    return float(sum((-1) ** (j + 1) * math.comb(instances, j) * (1 - j / instances) ** draws for j in missed))
