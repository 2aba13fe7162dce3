"""Teach games that are each dealt a new class whenever they restart."""

from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits, pack, pack_examples, transpose
from teachgym.compiled.draws import draw_words
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass, frozen
from teachgym.errors import InputError
from teachgym.rules.batch import Batch, Report, carry_out, restarts
from teachgym.rules.board import board_of
from teachgym.rules.teach import Terms

Hand = tuple[NDArray[np.bool_], NDArray[np.intp]]


@runtime_checkable
class TaskGenerator(Protocol):
    """A source of unweighted classes of one shape, each with a target."""

    @property
    def k(self) -> int: ...

    def deal(self, seeds: Bits) -> Hand:
        """A table with distinct rows, and a target row, for each seed: (seeds, rows, instances) and (seeds,)."""


def sample_class(generator: TaskGenerator) -> ConceptClass:
    """One class of the generator, which stands for the shape of them all."""
    return ConceptClass(generator.deal(np.zeros(1, np.uint64))[0][0])


class GeneratedBatch(Batch):
    def __init__(self, generator: TaskGenerator, shape: ConceptClass, terms: Terms, size: int) -> None:
        self.generator = generator
        self._by_concept = np.zeros((size, *shape.by_concept.shape), np.uint64)
        self._by_example = np.zeros((size, *shape.by_example.shape), np.uint64)
        self._targets = np.zeros((size, 1), np.intp)
        super().__init__(shape, terms, size)

    def _bind(self) -> None:
        everyone = pack(np.ones(self.concepts.n_rows, bool))
        boards = (self._by_concept, self._by_example, everyone, *board_of(self.concepts, look_up=False)[3:])
        self._state = (*boards, *self.terms, self.games, self.alive, self.shown)

    @property
    def tables(self) -> Bits:
        return frozen(self._by_concept.view())

    def advance(self, commands: NDArray[np.int64], targets: NDArray[np.intp], report: Report) -> None:
        """As for any batch, but a target comes with its class, and `targets` is not used."""
        due = np.flatnonzero(restarts(commands, self.games["over"]))
        if len(due):
            self._deal(due)
        _advance(*self._state, commands, self._targets, *report, np.empty(64, np.uint64))

    def _deal(self, due: NDArray[np.intp]) -> None:
        streams = self.games["stream"][due]
        hand = self.generator.deal(draw_words(streams, 1).ravel())
        cells, targets = np.asarray(hand[0]), np.asarray(hand[1])
        rows, instances = self.concepts.n_rows, self.concepts.n_instances
        if cells.shape != (len(due), rows, instances) or cells.dtype != bool:
            raise InputError(f"the generator must deal bools of shape {len(due), rows, instances}, not {cells.shape}")
        if (
            targets.shape != due.shape
            or targets.dtype.kind not in "iu"
            or not 0 <= targets.min() <= targets.max() < rows
        ):
            raise InputError(f"the generator must deal a target from 0 to {rows - 1} with each table")
        packed = np.empty((len(due) * rows, self.shown.shape[1]), np.uint64)
        pack_examples(frozen(cells.ravel()), instances, packed)
        self._by_concept[due], self._targets[due, 0] = packed.reshape(len(due), rows, -1), targets
        self.games["stream"][due] = streams


@kernel
def _advance(*arguments: Any) -> None:
    by_concept, by_example, state, commands = arguments[0], arguments[1], arguments[15:18], arguments[18]
    for i in range(len(commands)):
        if restarts(commands[i], state[0][i].over):
            transpose(by_concept[i], by_example[i], arguments[24])
    terms, report = Terms(*arguments[9:15]), Report(*arguments[20:24])
    carry_out((1,) + arguments[:9], terms, state, commands, arguments[19], report)  # noqa: RUF005
