"""Models that keep a version space.

A state is one word that `prepare` works out, and then the consistent concepts as a set. That word is their number,
or the row that the model answers with.
"""

from typing import Any

import numpy as np

from teachgym.compiled.bits import ALL, ONE, Bits, has, lowest, popcount
from teachgym.compiled.draws import draw
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import narrow
from teachgym.models.context import Context
from teachgym.models.model import Function, Model


def version_space_model(
    concepts: ConceptClass, prepare: Function, chance: Function, spare: int = 0, **more: Any
) -> Model:
    """`spare` is how many sets of concepts `prepare` needs as scratch, at the state's end. It must leave them full."""
    initial = np.full(1 + (1 + spare) * len(concepts.everyone), ALL)
    work = 40 + concepts.n_instances * (2 + len(concepts.everyone) // 8)
    traits: dict[str, Any] = {
        "remembers": "version space",
        "any_table": True,
        "sure": True,
        "answers_with": "concept",
        "work": work,
    }
    return Model(initial, _eliminate, chance, prepare=prepare, begin=_keep_all, **traits | more)


def majority(concepts: ConceptClass) -> Model:
    return version_space_model(concepts, _count, _most_say_yes, answers_with="vote")


def uniform(concepts: ConceptClass) -> Model:
    """The chances of one that answers with a consistent concept drawn uniformly."""
    return version_space_model(concepts, _count, share_saying_yes, sure=False)


def drawn(concepts: ConceptClass) -> Model:
    return version_space_model(concepts, _choose_at_random, label_of_chosen, mean=uniform(concepts))


def first(concepts: ConceptClass) -> Model:
    return version_space_model(concepts, _choose_first, label_of_chosen)


@subroutine
def parts_of(context: Context, state: Bits) -> tuple[Bits, Bits]:
    """The version space in a state, and the scratch."""
    end = 1 + len(context.everyone)
    return state[1:end], state[end:]


@subroutine
def _keep_all(constants: Any, context: Context, state: Bits) -> None:
    """The first state is the same for every table, and so has bits for rows that this one lacks or repeats."""
    narrow(parts_of(context, state)[0], context.everyone)


@subroutine
def _eliminate(constants: Any, context: Context, state: Bits, instance: int, label: bool) -> None:
    narrow(parts_of(context, state)[0], context.by_example[2 * instance + label])


@subroutine
def size_of(alive: Bits) -> int:
    size = 0
    for word in range(len(alive)):
        size += popcount(alive[word])
    return size


@subroutine
def _count(constants: Any, context: Context, state: Bits) -> None:
    state[0] = size_of(parts_of(context, state)[0])


@subroutine
def _yeses(context: Context, state: Bits, instance: int) -> int:
    count, column = 0, context.by_example[np.uint64(2 * instance + 1)]
    for word in range(np.uint64(len(column))):
        count += popcount(state[word + ONE] & column[word])
    return count


@subroutine
def share_saying_yes(constants: Any, context: Context, state: Bits, instance: int) -> Any:
    return _yeses(context, state, instance) / np.int64(state[0])


@subroutine
def outvote(yeses: Any, size: Any) -> Any:
    """Whether the yeses win a vote. A tie is a no."""
    return 2 * yeses > size


@subroutine
def _most_say_yes(constants: Any, context: Context, state: Bits, instance: int) -> float:
    return np.float64(outvote(_yeses(context, state, instance), np.int64(state[0]))) if state[0] else np.nan


@subroutine
def label_of_chosen(constants: Any, context: Context, state: Bits, instance: int) -> float:
    """The label of the row in the state's first word, where -1 is no row."""
    return np.nan if state[0] == ALL else np.float64(has(context.by_concept[state[0]], 2 * instance + 1))


@kernel
def member(alive: Bits, place: Any) -> int:
    """The member with `place` others below it, or -1."""
    for word in range(len(alive)):
        rest = alive[word]
        if place < popcount(rest):
            for _ in range(place):
                rest &= rest - ONE
            return int(64 * word + lowest(rest))
        place -= popcount(rest)
    return -1


@kernel
def random_member(alive: Bits, seed: Any) -> int:
    """A uniform draw, which is made anew for each size of the version space."""
    size = size_of(alive)
    return member(alive, np.int64(draw(seed ^ np.uint64(size) << np.uint64(32), size)[1]))


@subroutine
def _choose_first(constants: Any, context: Context, state: Bits) -> None:
    state[0] = member(parts_of(context, state)[0], 0)


@subroutine
def _choose_at_random(constants: Any, context: Context, state: Bits) -> None:
    state[0] = random_member(parts_of(context, state)[0], context.seed)
