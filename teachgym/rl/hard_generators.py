"""Generated tasks on which it matters who the learner is. Both take their split from a table of `RandomTasks`."""

from dataclasses import dataclass

import numpy as np

from teachgym.compiled.bits import Bits
from teachgym.compiled.draws import draw_words
from teachgym.concepts.splits import Split
from teachgym.errors import whole_number
from teachgym.rl.generators import RandomTasks
from teachgym.rules.generated_batch import TablesAndTargets


@dataclass(frozen=True)
class LargestFirstTasks(RandomTasks):
    """Random tasks whose rows go from the most yeses to the fewest.

    A learner that prefers the first row then prefers large concepts, where one with `prior="size"` prefers small ones.
    """

    def deal(self, seeds: Bits) -> TablesAndTargets:
        tables, targets = super().deal(seeds)
        order = np.argsort(-tables.sum(axis=2), axis=1, kind="stable")
        return np.take_along_axis(tables, order[..., None], axis=1), (order == targets[:, None]).argmax(axis=1)


@dataclass(frozen=True)
class LookalikeTasks:
    """Random tasks with some `lookalikes`: rows near the target, each with an instance on which it stands alone.

    A lie about that instance points at the lookalike. It pays if that row is near enough, and the learner trusting
    enough. On its other instances a lookalike differs from the target with a chance of its own, from 0 to 1/2.
    """

    rows: int
    instances: int
    k: int
    split: Split = "train"
    lookalikes: int = 3

    def __post_init__(self) -> None:
        most = min(whole_number("rows", self.rows, 3), whole_number("instances", self.instances, 3)) - 2
        whole_number("lookalikes", self.lookalikes, 1, most)
        self._others()

    def deal(self, seeds: Bits) -> TablesAndTargets:
        extra, others, each = self.lookalikes, self._others(), np.arange(len(seeds))[:, None]
        counts = 1, self.rows, self.instances, extra, extra, extra * others.instances
        words = np.split(draw_words(np.array(seeds, np.uint64), sum(counts)), np.cumsum(counts[:-1]), axis=1)
        own_seeds, row_keys, column_keys, labels, chances, cells = words
        plain, targets = others.deal(own_seeds.ravel())
        differs = cells.reshape(len(seeds), extra, -1) < chances[..., None] // 2
        alone = np.eye(self.rows, extra, -others.rows, bool) ^ (labels[:, None] % 2 == 1)
        tables = np.concat([np.concat([plain, plain[each, targets[:, None]] ^ differs], axis=1), alone], axis=2)
        rows, columns = row_keys.argsort(), column_keys.argsort()
        return tables[each[..., None], rows[..., None], columns[:, None]], (rows == targets[:, None]).argmax(axis=1)

    def _others(self) -> RandomTasks:
        return RandomTasks(self.rows - self.lookalikes, self.instances - self.lookalikes, self.k, self.split)
