from teachgym.agents.parts.linear import LinearThreshold
from teachgym.agents.parts.sparse import Floats, Indices
from teachgym.agents.winnow import SparseWinnow, Winnow


class SparseWinnow1(SparseWinnow):
    """Winnow1 (Littlestone, 1988) on a stream. By default it says yes above a sum of `n_features / 2`.

    With the defaults it makes at most 2r log2(n) + 2 mistakes on a disjunction of r out of n features.
    """

    yes_at_threshold = False

    def __init__(self, n_features: int, alpha: float = 2, threshold: float | None = None) -> None:
        super().__init__(n_features, alpha, threshold)
        if threshold is None:
            self.threshold = n_features / 2

    def update(self, active: Indices, values: Floats | float, label: bool) -> None:
        if label:
            self.weights[active] *= self.alpha
        else:
            self.weights[active] = 0


class Winnow1(Winnow):
    """Like winnow, but a false positive zeroes the active weights."""

    deterministic = True
    remembers = "mistakes"

    def new_model(self, n_features: int) -> LinearThreshold:
        return SparseWinnow1(n_features, *self._settings)
