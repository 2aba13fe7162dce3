"""The kernel that tries every lesson on a compiled model.

A state is a row of words: the version space if the rules need one, and then the model's own state.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, has
from teachgym.compiled.draws import scramble
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.version_space import narrow
from teachgym.models import Context, calls
from teachgym.solver.tailored.problem import beats

Numbers = NDArray[np.int64]

# The columns of a node, and of a level of the path. LIED_ABOUT is the weight of the instances that were lied about.
MOVE, LIES, LIED_ABOUT, PARENT = range(4)
# Where a walk is: its node, its level below that node, and how many nodes are stored.
NODE, LEVEL, STORED = range(3)


class StateSettings(NamedTuple):
    model: int
    space_words: int
    moves: Numbers
    max_lies: int
    honest_tried: bool  # whether the lessons with no lie need no scoring
    any_order: bool
    only_mistakes: bool
    only_version_space: bool
    floor: float
    tolerance: float
    state_work: int


class Layer(NamedTuple):
    """Some stored states, and how far to go from them."""

    states: Bits  # (nodes, words)
    nodes: Numbers  # (nodes, 4)
    slots: NDArray[np.int32]  # a hash table of node numbers + 1. Empty unless new states are to be stored.
    end: int
    stride: int
    depth: int  # how many examples lead to these states
    turns: int


class StateCursor(NamedTuple):
    at: Numbers
    path: Numbers  # (turns + 1, 3). A level's MOVE is the next one to try.
    stack: Bits  # (turns + 1, padded words): the state at each level, from the start of a cache line
    best: NDArray[np.float64]  # the rank to beat
    found: Numbers  # the node and the moves from it that last beat it


@kernel
def replay(model: int, space_words: int, given: Any, anew: bool, lesson: Numbers, state: Bits) -> float:
    """Show a lesson to `state` or, if `anew`, to a learner who has seen nothing. Return the cost after it."""
    context = Context(*given)
    if anew:
        _copy(context.everyone[:space_words], state)
        calls.start(model, context, state[space_words:])
    for action in lesson:
        if space_words and not narrow(state[:space_words], context.by_example[action]):
            return np.inf
        calls.learn(model, context, state[space_words:], action)
    return calls.cost(model, context, state[space_words:])


@subroutine
def _copy(source: Any, copy: Any) -> None:
    for i in range(np.uint64(len(source))):
        copy[i] = source[i]


@subroutine
def _is_worth_showing(settings: StateSettings, context: Context, pinned: Any, state: Bits, action: int) -> bool:
    """Whether an example neither forfeits nor is known to leave the learner as it is."""
    if settings.only_mistakes:
        answer = calls.chance(settings.model, pinned, state[settings.space_words :], action >> 1)
        if answer == action & 1:
            return False
    kept, lost, agreeing = NONE, NONE, context.by_example[action]
    for word in range(np.uint64(settings.space_words)):
        kept |= state[word] & agreeing[word]
        lost |= state[word] & ~agreeing[word]
    return not settings.space_words or (kept != NONE and (lost != NONE or not settings.only_version_space))


@subroutine
def _slot_for(layer: Layer, state: Bits, lies: int) -> int:
    """An empty slot for a state, or -1 if it is stored already with no more lies."""
    mixed = NONE
    for word in range(np.uint64(len(state))):
        mixed += scramble(state[word] + word * np.uint64(0x9E3779B97F4A7C15))
    slot = np.int64(mixed & np.uint64(len(layer.slots) - 1))
    while layer.slots[slot]:
        node, same = layer.slots[slot] - 1, 0
        while same < len(state) and layer.states[node, same] == state[same]:
            same += 1
        if same == len(state) and layer.nodes[node, LIES] <= lies:
            return -1
        slot = (slot + 1) & (len(layer.slots) - 1)
    return int(slot)


@kernel
def index_states(stored: Any) -> None:
    layer = Layer(*stored)
    for node in range(layer.end):
        slot = _slot_for(layer, layer.states[node], layer.nodes[node, LIES])
        if slot >= 0:
            layer.slots[slot] = node + 1


@subroutine
def _store(layer: Layer, at: Numbers, state: Bits, move: int, lies: int, lied_about: int) -> bool:
    """Store a state, unless it was met no later and with no more lies: then it can do nothing new."""
    slot = _slot_for(layer, state, lies)
    if slot >= 0:
        new = layer.nodes[at[STORED]]
        new[MOVE], new[LIES], new[LIED_ABOUT], new[PARENT] = move, lies, lied_about, at[NODE]
        _copy(state, layer.states[at[STORED]])
        at[STORED] += 1
        layer.slots[slot] = at[STORED]
    return slot >= 0


@kernel
def walk(terms: Any, given: Any, stored: Any, where: Any, work: int) -> int:
    """Try the lessons that follow from a layer, until they, the work or the room to store run out. Return the work."""
    settings, context, layer = StateSettings(*terms), Context(*given), Layer(*stored)
    at, path, stack, best, found = where
    pinned = calls.pinned(context)
    spent, level, space, words = 0, at[LEVEL], settings.space_words, layer.states.shape[1]
    while spent < work and not (len(layer.slots) and at[STORED] == len(layer.nodes)):
        if level < 0:
            at[NODE] += layer.stride
            if at[NODE] >= layer.end:
                break
            level = 0
            _copy(layer.states[at[NODE]], stack[0])
            _copy(layer.nodes[at[NODE], :PARENT], path[0])
            path[0, MOVE] *= settings.any_order  # where order does not matter, moves are tried in ascending order only
        move, length = path[level, MOVE], layer.depth + level + 1
        if move == len(settings.moves):
            level -= 1
            continue
        path[level, MOVE] += 1
        spent += 10 + space // 4
        action = settings.moves[move]
        lie = not has(context.truth, action)
        lies, lied_about = path[level, LIES] + lie, path[level, LIED_ABOUT] + lie * context.units[action >> 1]
        # One whose answers fit its examples believes each lie.
        floor = max(settings.floor, lied_about * settings.only_version_space)
        if lies > settings.max_lies or not beats(best, settings.tolerance, settings.floor, lies, length):
            level -= 1  # lies come last, so no later move can do either
            continue
        if settings.honest_tried and not lies and level + 1 == layer.turns and not len(layer.slots):
            continue
        if not beats(best, settings.tolerance, floor, lies, length):
            continue
        if not _is_worth_showing(settings, context, pinned, stack[level], action):
            continue
        state = stack[level + 1, :words]
        _copy(stack[level, :words], state)
        if space:
            narrow(state[:space], context.by_example[action])
        calls.learn(settings.model, pinned, state[space:], action)
        spent += settings.state_work
        if len(layer.slots) and not _store(layer, at, state, move, lies, lied_about):
            continue
        # Scoring may stop once the lesson is sure to lose. With no tolerance, costs are whole numbers.
        tie_wins = beats(best, 0.0, best[0], lies, length)
        limit = best[0] + settings.tolerance if tie_wins else best[0] - (settings.tolerance or 0.5)
        cost = calls.cost(settings.model, pinned, state[space:], limit)
        if cost <= limit and beats(best, settings.tolerance, cost, lies, length):
            best[0], best[1], best[2], found[0] = cost, lies, length, at[NODE]
            for step in range(level + 1):
                found[step + 1] = path[step, MOVE] - 1
        if level + 1 < layer.turns:
            level += 1
            path[level, MOVE], path[level, LIES], path[level, LIED_ABOUT] = move * settings.any_order, lies, lied_about
    at[LEVEL] = level
    return spent
