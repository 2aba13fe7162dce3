"""A network that plays any table size and any k: its weights belong to no row, instance or turn.

Rows and instances pass messages through the table. In each round every head weighs the rows, and each instance hears
how much of that weight it would rule out, and at what error. Then every head weighs the instances, and each row hears
how likely those are to rule it out. It is written once for NumPy, which plays, and for torch, which trains.

The one exception is optional: `notes` add a logit for each target and action of a single table.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import softmax as _softmax

from teachgym.rl.policy_inputs import (
    DOUBT,
    ERROR,
    GAME_INPUTS,
    GUESS_INPUTS,
    INSTANCE_INPUTS,
    ROW_INPUTS,
    Floats,
    Inputs,
)

#: The logit of an action that forfeits. It is finite, so that entropies and gradients stay so.
NEVER = -1e9
_NOTE_GAIN = 40  # a target's notes are in few of the updates, so each must move them far


def weight_shapes(width: int, heads: int, rounds: int) -> dict[str, tuple[int, int]]:
    """Each layer's outputs and inputs."""
    shapes = {"game": (width, GAME_INPUTS), "instances": (width, INSTANCE_INPUTS), "rows": (width // 2, ROW_INPUTS)}
    for i in range(rounds):
        if i:
            shapes |= {f"{i}.promise": (heads, width), f"{i}.rows": (width // 2, width // 2 + 2 * heads)}
        shapes |= {
            f"{i}.row_context": (width // 2, width),
            f"{i}.attend": (heads, width // 2),
            f"{i}.lean": (heads, 2),
            f"{i}.context": (width, 2 * width + heads),
            f"{i}.hear": (width, width + 4 * heads),
            f"{i}.update": (width, width),
        }
    return shapes | {"examples": (2, width), "summary": (width, 3 * width), "stop_and_value": (2, width)}


def size_of(weights: Mapping[str, Any]) -> tuple[int, int, int]:
    """The width, heads and rounds that some weights are for."""
    width, heads = (weights[name].shape[0] if np.ndim(weights.get(name, 0)) else 0 for name in ("game", "0.lean"))
    return width, heads, max(1, sum(name.endswith("hear") for name in weights))


def new_weights(seed: int, width: int, heads: int, rounds: int) -> dict[str, Floats]:
    rng, weights = np.random.default_rng(seed), {}
    for name, shape in weight_shapes(width, heads, rounds).items():
        gain = 0.1 if name in ("examples", "stop_and_value") else 0.5 if name.endswith(("attend", "update")) else 1
        weights[name] = rng.normal(0, gain / shape[1] ** 0.5, shape).astype(np.float32)
        if name.endswith("lean"):
            # The heads start out apart: from the near rows to the far ones, and from trusting to doubting.
            weights[name][:, ERROR] = np.linspace(-0.25, 1, heads)
            weights[name][:, DOUBT] = np.resize([-2.5, -0.5, -2.5, -2.5], heads)
    for name, count in GUESS_INPUTS.items():
        weights[name][:, -count:] = 0  # so that a policy that never trains with guesses ignores them
    return weights


def logits_and_values(weights: Mapping[str, Any], inputs: Inputs, xp: Any = np) -> tuple[Any, Any]:
    """(games, actions) and (games,). `xp` is `numpy` or `torch`, whichever holds the arrays."""

    def layer(name: str, *parts: Any) -> Any:
        return (xp.concat(parts, axis=2) if len(parts) > 1 else parts[0]) @ weights[name].T

    def relu(values: Any) -> Any:
        return values.clip(min=0) if xp is np else values.relu()

    def softmax(logits: Any) -> Any:
        return _softmax(logits, axis=1) if xp is np else logits.softmax(1)

    def mean(values: Any, shares: Any) -> Any:
        return (values * shares).sum(axis=1, keepdims=True)

    def contrast(values: Any, shares: Any) -> Any:
        """What sets one apart from the others, which on a large table is small beside the values themselves."""
        apart = values - mean(values, shares)
        return apart * (mean(apart * apart, shares) + 1e-4) ** -0.5

    closed, padding = (xp.where(real, 0 * inputs.game[..., :1], NEVER) for real in (inputs.showable, inputs.real_rows))
    evenly, error = softmax(closed), inputs.rows[..., ERROR, None]
    alive = softmax(padding + NEVER * inputs.rows[..., DOUBT, None])
    game = relu(layer("game", inputs.game))
    instances, rows = layer("instances", inputs.instances), layer("rows", inputs.rows)
    for i in range(size_of(weights)[2]):
        if i:
            ruled_out = inputs.differs @ softmax(layer(f"{i}.promise", instances) + closed)
            rows = layer(f"{i}.rows", rows, ruled_out, contrast(ruled_out, alive))
        rows = relu(rows + layer(f"{i}.row_context", game))
        attention = softmax(layer(f"{i}.lean", 4 * inputs.rows[..., :2]) + layer(f"{i}.attend", rows) + padding)
        mean_error = mean(error, attention)
        share, excess = inputs.differs.mT @ attention, inputs.differs.mT @ (attention * (error - mean_error))
        # A lie keeps the rows that differ, and the truth keeps the others.
        news = share, contrast(share, evenly), excess / (share + 0.01), excess / (1.01 - share)
        context = layer(f"{i}.context", game, mean(instances, evenly), mean_error)
        instances = instances + layer(f"{i}.update", relu(layer(f"{i}.hear", instances, *news) + context))
    best = xp.amax(instances + closed * inputs.showable.any(axis=1, keepdims=True), axis=1, keepdims=True)
    last = layer("stop_and_value", relu(layer("summary", game, mean(instances, evenly), best)))[:, 0]
    truth, lie = xp.moveaxis(layer("examples", instances), 2, 0)
    no_and_yes = xp.stack([xp.where(inputs.target, lie, truth), xp.where(inputs.target, truth, lie)], axis=2)
    logits = xp.concat([no_and_yes.reshape(len(last), -1), last[:, :1]], axis=1)
    if "notes" in weights:
        logits = logits + _NOTE_GAIN * weights["notes"][inputs.target_row]
    return xp.where(inputs.legal, logits, NEVER), last[:, 1]
