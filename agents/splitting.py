import hashlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from teachgym.agents.parts.consistent import Questioner
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass
from teachgym.errors import whole_number
from teachgym.measures.edges import Pairs


class Splitting(Questioner):
    """Asks what cuts the most pairs of far-apart consistent concepts.

    At the scales 1/2, 1/4, ... and lastly epsilon, an edge is a pair more than the scale apart. While edges remain,
    it asks about the instance whose worse label leaves the fewest (after Dasgupta, 2005). It chooses among all
    instances or, given `sample`, among that many drawn afresh by weight.
    """

    deterministic = True
    remembers = "version space"

    def __init__(
        self, concepts: ConceptClass, seed: int | None = None, epsilon: float | None = None, sample: int | None = None
    ) -> None:
        self.sample = None if sample is None else whole_number("sample", sample, 1, 10**6)
        self.deterministic = sample is None
        self._known: Memory[NDArray[np.int64]] = Memory(max(1, min(4096, 2**21 // concepts.n_instances)))
        # A sample never holds an instance of weight 0, so concepts that differ only there stay together.
        super().__init__(concepts, seed, 0 if epsilon is None and sample else epsilon)

    def choose(self) -> int:
        key = hashlib.blake2b(self.version_space.bits.data, digest_size=16).digest()
        cut = self._known.recall(self.concepts, key, self._edges_cut)
        if self.sample is None:
            return int(cut.argmax())
        drawn = np.unique([self.concepts.draw_instance(self.rng) for _ in range(self.sample)])
        # Labels are what costs, so after a sample that cuts nothing it reads on.
        return int(drawn[cut[drawn].argmax()]) if cut[drawn].any() else self.draw_among(cut > 0)

    def _edges_cut(self) -> NDArray[np.int64]:
        """(instances,): how many edges the worse label removes, at the largest scale that has any."""
        pairs = Pairs(self.version_space)
        return pairs.edges(next(filter(pairs.any_edge, self._scales()), self.epsilon)).cut

    def _scales(self) -> Iterator[float]:
        scale = 0.5
        while scale > (self.epsilon or 0) and 2 * scale * self.concepts.total_units >= 1:
            yield scale
            scale /= 2
