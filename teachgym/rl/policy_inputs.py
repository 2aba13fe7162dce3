"""Observations as numbers that mean the same on a table of any size, for `policy_network`.

Everything is seen from the target: a cell says whether its row differs from the target, and each instance has two
examples, the truth and the lie. Errors are measured in standard deviations over the class.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Observation
from teachgym.compiled.bits import Bits, pack
from teachgym.concepts.equal_rows import first_equal_rows
from teachgym.envs.features import FEATURES
from teachgym.envs.views import NO_GUESS
from teachgym.errors import InputError

Floats = NDArray[np.float32]

#: The views that it needs. It also reads `guesses`, where they are offered.
POLICY_VIEWS = ("features", "history", "table")
ROW_INPUTS, INSTANCE_INPUTS, GAME_INPUTS = 11, 29, 15
#: The first two of a row's inputs.
ERROR, DOUBT = 0, 1
#: How many of the last inputs of each kind come from the guesses.
GUESS_INPUTS = {"rows": 1, "instances": 2, "game": 2}

_WEIGHT, _KEPT, _AT_WORST, _WORST, _MEAN, _LEAST = map(
    FEATURES.index, ("weight", "kept", "kept_at_worst", "worst_error", "mean_error", "least_error")
)
_ROUNDING = 1e-6
_SUCCESSORS = 16  # how far down a learner's order of preference the inputs look


class Inputs(NamedTuple):
    """Some games, in NumPy's arrays or torch's."""

    differs: Any  # (games, rows, instances)
    rows: Any  # (games, rows, ROW_INPUTS)
    instances: Any  # (games, instances, INSTANCE_INPUTS)
    game: Any  # (games, 1, GAME_INPUTS)
    real_rows: Any  # (games, rows, 1): false for one that repeats another, as padding does
    showable: Any  # (games, instances, 1): whether either label may be shown
    target: Any  # (games, instances)
    target_row: Any  # (games,): -1 for labels that are no row
    legal: Any  # (games, actions)


class _Facts:
    """What the inputs are made from. A pair has the truth and then the lie: (games, 2, instances)."""

    def __init__(self, observations: Observation) -> None:
        self.target, self.legal = observations["target"] != 0, observations["action_mask"] != 0
        differs = observations["table"] != observations["target"][:, None]
        self.differs, words = differs.astype(np.float32), pack(differs)
        self.real, is_target = _first_of_their_kind(words), np.all(words == 0, axis=2)
        self.target_row = np.where(is_target.any(axis=1), is_target.argmax(axis=1), -1)
        self.yes = np.where(self.target, np.float32(1), np.float32(-1))
        games, instances = self.target.shape
        pairs = np.arange(games)[:, None, None], 2 * np.arange(instances) + np.stack([self.target, ~self.target], 1)
        self.features, self.allowed = observations["features"][pairs], self.legal[pairs]
        self.shown, self.guessed = (counts[pairs] for counts in _counts(observations))

        # One product sums each of these over the instances on which a row differs from the target.
        against_row = (pair[:, 0] - pair[:, 1] for pair in (self.shown, self.guessed))
        terms = self.features[:, 0, :, _WEIGHT], *against_row, -self.yes
        sums = np.moveaxis(np.stack(terms, axis=1) @ self.differs.mT, 1, 0)
        self.error, doubt, misguessed, self.size = sums  # each (games, rows)
        #: How many more examples it contradicts than the row that contradicts the fewest.
        self.doubt = doubt - doubt.min(axis=1, keepdims=True)
        self.misguessed = misguessed + self.guessed[:, 1].sum(axis=1, keepdims=True)
        self.alive = self.real & (self.doubt == 0)

        # Each of these is (games, 1).
        self.left = self.alive.sum(axis=1, keepdims=True)
        self.worst = (self.error * self.alive).max(axis=1, keepdims=True)
        self.mean, self.spread = _mean_and_spread(self.error, self.real, 1e-4)
        self.turns, self.lies = observations["turns_left"][:, None].clip(min=1), observations["lies_left"][:, None]


def policy_inputs(observations: Observation) -> Inputs:
    """From the observations of a vector environment."""
    if missing := [view for view in POLICY_VIEWS if view not in observations]:
        raise InputError(f"the policy needs the views {', '.join(POLICY_VIEWS)}, and {missing[0]} is missing")
    now = _Facts(observations)
    # Learners with a preference take the first row that is left, or the one with the fewest yeses.
    favourites = [_favourite(now, order) for order in (np.zeros_like(now.size), now.size)]
    return Inputs(
        now.differs,
        np.stack(_of_rows(now), axis=2, dtype=np.float32),
        np.concat([*(after for _, after in favourites), *_of_instances(now)], axis=1, dtype=np.float32).mT.copy(),
        np.stack([*(error for error, _ in favourites), *_of_game(now)], axis=2, dtype=np.float32),
        now.real[..., None],
        now.allowed.any(axis=1)[..., None],
        now.target,
        now.target_row,
        now.legal,
    )


def _of_rows(now: _Facts) -> list[Any]:
    return [
        ((now.error - now.mean) / now.spread).clip(-4, 4),
        now.doubt.clip(max=4),
        now.alive,
        now.alive & (now.error > now.worst - _ROUNDING),
        ((now.error - now.worst) / now.spread).clip(-3, 1),
        _standardised(now.error, now.alive, 0.1 * now.spread),
        now.error / (now.mean + 1e-4),
        now.error == 0,
        _standardised(now.size, now.alive, 0.1),
        now.alive / now.alive.cumsum(axis=1).clip(min=1),
        now.misguessed.clip(max=3),
    ]


def _of_instances(now: _Facts) -> list[Any]:
    kept, at_worst, worst, mean, least = (now.features[..., i] for i in (_KEPT, _AT_WORST, _WORST, _MEAN, _LEAST))
    useful, spread = now.allowed & (kept > 0), now.spread[:, None]
    lowest = np.where(useful, worst, 1).min(axis=(1, 2), keepdims=True)
    return [
        now.yes[:, None],
        *(((error - now.worst[:, None]) / spread).clip(-5, 2) * useful / 2 for error in (worst, mean, least)),
        kept,
        _standardised(kept, useful, 0.01) * useful,
        _standardised(mean, useful, 0.01 * spread) * useful,
        useful / (at_worst * now.left[:, None]).clip(min=1),
        useful & (worst < lowest + _ROUNDING),
        now.allowed,
        now.shown.clip(max=3),
        now.guessed.clip(max=3),
    ]


def _of_game(now: _Facts) -> list[Any]:
    right_guesses = now.guessed[:, 0] - now.guessed[:, 1]
    return [
        np.ones_like(now.turns),  # in place of the network's biases
        now.turns == 1,
        now.turns == 2,
        1 / now.turns,
        np.log(now.turns).clip(max=3) / 2,
        now.lies > 0,
        now.lies / now.turns,
        1 / now.left,
        (np.log(now.left) / now.turns).clip(max=3),
        ((now.worst - now.mean) / now.spread).clip(-4, 4) / 2,
        (now.worst / (now.mean + 1e-4)).clip(max=3),
        np.tanh((right_guesses * now.yes).sum(axis=1, keepdims=True)),  # whether the guesses lean to yes
        np.tanh(right_guesses.sum(axis=1, keepdims=True)),
    ]


def _favourite(now: _Facts, order: Floats) -> tuple[Floats, Floats]:
    """Of the row that is left and comes first in `order`: its error, and (games, 3, instances).

    Those are where it differs from the target, and how each of the pair would change the favourite's error.
    """
    each = np.arange(len(order))[:, None]
    rows = np.argsort(np.where(now.alive, order, np.inf), axis=1, kind="stable")[:, :_SUCCESSORS]
    errors = ((now.error[each, rows] - now.mean) / now.spread).clip(-4, 4) / 2
    differs = now.differs[each, rows].mT > 0
    kept = np.stack([~differs, differs], axis=1) & now.alive[each, rows][:, None, None]
    after = errors[each[..., None], kept.argmax(axis=3)]
    change = (after - errors[:, :1, None]) * kept.any(axis=3)
    return errors[:, :1], np.concat([differs[:, None, :, 0], change], axis=1)


def _first_of_their_kind(words: Bits) -> NDArray[np.bool_]:
    """(games, rows): whether no earlier row of the game's table is the same."""
    games, rows, _ = words.shape
    tagged = np.column_stack([words.reshape(games * rows, -1), np.arange(games, dtype=np.uint64).repeat(rows)])
    return (first_equal_rows(tagged) == np.arange(games * rows)).reshape(games, rows)  # type: ignore[no-any-return]


def _counts(observations: Observation) -> Floats:
    """(2, games, actions): how often each example was shown, and how often the learner gave it as its guess."""
    history = observations["history"]
    counts, each = np.zeros((2, *observations["action_mask"].shape), np.float32), np.arange(len(history))[:, None]
    np.add.at(counts[0], (each, history), 1)
    if "guesses" in observations:
        guesses = observations["guesses"]
        np.add.at(counts[1], (each, np.where(guesses != NO_GUESS, history // 2 * 2 + guesses, -1)), 1)
    return counts


def _mean_and_spread(values: Floats, among: NDArray[np.bool_], least: Any) -> tuple[Floats, Floats]:
    shares = among / among.sum(axis=-1, keepdims=True, dtype=np.float32).clip(min=1)
    mean = (values * shares).sum(axis=-1, keepdims=True)
    return mean, np.sqrt(((values - mean) ** 2 * shares).sum(axis=-1, keepdims=True)) + least


def _standardised(values: Floats, among: NDArray[np.bool_], least: Any) -> Floats:
    mean, spread = _mean_and_spread(values, among, least)
    return ((values - mean) / spread).clip(-4, 4)
