from teachgym.agents.winnow import SparseWinnow, Winnow
from teachgym.compiled.jit import kernel, subroutine
from teachgym.models import Context, Model
from teachgym.models.linear import Linear, predict, vector_of
from teachgym.models.sparse import Floats, Indices


@kernel
def _update(weights: Floats, active: Indices, label: bool, alpha: float) -> None:
    """After a mistake: promote the active features if it missed a yes, and otherwise eliminate them."""
    for feature in active:
        if label:
            weights[feature] *= alpha
        else:
            weights[feature] = 0


@subroutine
def _winnow1(linear: Linear, context: Context, weights: Floats, instance: int, label: bool) -> None:
    if predict(linear, context, weights, instance) != label:
        active, _ = vector_of(linear, instance)
        _update(weights, active, label, linear.rate)


class SparseWinnow1(SparseWinnow):
    """Winnow1 (Littlestone, 1988) on a stream. By default it says yes above a sum of `n_features / 2`.

    With the defaults it makes at most 2r log2(n) + 2 mistakes on a disjunction of r out of n features.
    """

    yes_at_threshold = False

    def __init__(self, n_features: int, alpha: float = 2, threshold: float | None = None) -> None:
        super().__init__(n_features, alpha, threshold)
        if threshold is None:
            self.threshold = n_features / 2

    def update(self, active: Indices, values: Floats, label: bool) -> None:
        _update(self.state, active, label, self.alpha)


class Winnow1(Winnow):
    """Like winnow, but a false positive zeroes the active weights."""

    deterministic = True
    remembers = "mistakes"

    def build_model(self) -> Model:
        stream = SparseWinnow1(self.n_features, *self._settings)
        return self.model_like(stream, _winnow1, stream.alpha)
