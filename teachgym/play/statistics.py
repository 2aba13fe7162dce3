"""Confidence intervals for entrants' expected errors, and for the paired differences between them.

A scenario is a two-stage sample: targets are drawn without replacement, and each is then played some number of
times. So there are two sources of doubt: the targets that were not drawn, and chance within a target. A repeat
bears on the second alone, and the repeats of a deterministic episode change nothing.

Arrays over pairs of entrants have a last row and column for a dummy whose error is always 0. The difference
from it is an entrant's own error.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

CONFIDENCE = 0.95
#: Errors closer than this differ by rounding only.
ROUNDING = 1e-12


class Estimate(NamedTuple):
    means: Floats  # (entrants + 1,)
    variance: Floats  # of each difference between means
    freedom: Floats  # the degrees of freedom of that variance
    #: One over the number of independent observations: about how likely an outcome can be and still be unseen.
    unseen: Floats


class Evidence:
    """One scenario's episodes, summed by target. Its size depends on the targets, not on the episodes."""

    def __init__(self, entrants: int, targets: int, episodes: int) -> None:
        self._targets, played = targets, min(targets, episodes)
        self._counts = np.zeros(played)
        self._first = np.zeros((played, entrants + 1))
        # Of the deviations from each target's first episode, which are exactly 0 for a repeat.
        self._sums = np.zeros((played if episodes > targets else 1, entrants + 1))
        self._products = np.zeros((entrants + 1, entrants + 1))
        #: Who was seen to use chance, whether or not its errors varied.
        self.chance: Flags = np.zeros(entrants + 1, bool)
        #: Whose episodes have a target. An adversary's have none.
        self.targeted: Flags = np.arange(entrants + 1) < entrants

    def add(self, episodes: NDArray[np.intp], errors: Floats) -> None:
        """`errors` has a row for each of `episodes`, and a column for each entrant."""
        errors, targets = np.pad(errors, ((0, 0), (0, 1))), episodes % self._targets
        met, firsts = np.unique(targets, return_index=True)
        new = self._counts[met] == 0
        self._first[met[new]] = errors[firsts[new]]
        np.add.at(self._counts, targets, 1)
        deviations = errors - self._first[targets]
        if deviations.any():
            np.add.at(self._sums, targets, deviations)
            self._products += deviations.T @ deviations

    def estimate(self) -> Estimate:
        played = self._counts > 0
        counts = self._counts[played]
        sums = np.broadcast_to(self._sums, self._first.shape)[played]
        means = self._first[played] + sums / counts[:, None]
        seen, repeats = len(counts), counts.sum() - len(counts)
        centred = means - means.mean(axis=0)
        between = _of_differences(centred.T @ centred) / max(seen - 1, 1) / seen
        undrawn = (1 - seen / self._targets) * _either(self.targeted)
        fixed: tuple[ArrayLike, ...] = (undrawn * between, seen - 1, undrawn / seen)
        varying: tuple[ArrayLike, ...]
        if seen == self._targets and repeats >= seen / 2:
            within = _of_differences(self._products - (sums.T / counts) @ sums) / repeats
            share = (1 / counts).sum() / seen**2
            varying = (within * share, repeats, share)
        else:
            # Too few repeats to tell the two sources apart. The spread between targets covers both.
            varying = (between, seen - 1, 1 / seen)
        random = _either(self.chance | (self._products.diagonal() > ROUNDING**2))
        return Estimate(means.mean(axis=0), *(np.where(random, *pair) for pair in zip(varying, fixed, strict=True)))


def combined(estimates: Sequence[Estimate], weights: Sequence[float]) -> Estimate:
    """The weighted mean of independent scenarios, with Satterthwaite's degrees of freedom."""
    shares = np.array(weights) / sum(weights)
    means, variances, freedoms, unseen = (np.array(part) for part in zip(*estimates, strict=True))
    variances = variances * shares[:, None, None] ** 2
    variance, spread = variances.sum(axis=0), (variances**2 / np.maximum(freedoms, 1)).sum(axis=0)
    freedom = np.divide(variance**2, spread, out=np.ones_like(variance), where=spread > 0)
    return Estimate(shares @ means, variance, freedom, (unseen * shares[:, None, None]).max(axis=0))


class Intervals(NamedTuple):
    expected: Floats  # (entrants,)
    low: Floats
    high: Floats
    #: (entrants, entrants): bounds on the row's error less the column's. They hold for all pairs at once.
    gap_low: Floats
    gap_high: Floats


def intervals(estimate: Estimate) -> Intervals:
    expected = estimate.means[:-1]
    pairs = max(len(expected) * (len(expected) - 1) // 2, 1)
    low, high = (bound[:-1, -1] for bound in _bounds(estimate, 1 - CONFIDENCE, least=0))
    gap_low, gap_high = (bound[:-1, :-1] for bound in _bounds(estimate, (1 - CONFIDENCE) / pairs, least=-1))
    return Intervals(expected, low, high, gap_low, gap_high)


def mean_interval(samples: ArrayLike) -> tuple[float, float]:
    """A 95% interval for the mean of independent samples from 0 to 1. It allows for outcomes too rare to be seen."""
    column = np.asarray(samples, np.float64)[:, None]
    evidence = Evidence(entrants=1, targets=1, episodes=len(column))
    evidence.chance[0] = True
    evidence.add(np.arange(len(column)), column)
    found = intervals(combined([evidence.estimate()], [1]))
    return float(found.low[0]), float(found.high[0])


def _bounds(estimate: Estimate, risk: float, least: int) -> tuple[Floats, Floats]:
    """Student's interval, widened for outcomes too rare to have shown up. With no spread it is close to Wilson's."""
    from scipy.special import stdtrit

    gaps = estimate.means[:, None] - estimate.means
    student = stdtrit(estimate.freedom, 1 - risk / 2) * np.sqrt(estimate.variance)
    # An outcome more likely than this would have been seen, but for the risk taken. It may lie at either extreme.
    rare = -np.expm1(np.log(risk / 2) * estimate.unseen)
    below, above = rare * (gaps - least) / 2, rare * (1 - gaps) / 2
    low, high = gaps - below - np.hypot(student, below), gaps + above + np.hypot(student, above)
    return np.maximum(low, least), np.minimum(high, 1)


def _of_differences(products: Floats) -> Floats:
    """From the sums of products of columns, the sums of squares of their differences."""
    squares: Floats = np.maximum(products.diagonal()[:, None] + products.diagonal() - 2 * products, 0)
    return squares


def _either(flags: Flags) -> Flags:
    return flags[:, None] | flags
