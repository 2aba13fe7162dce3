from teachgym.agents.parts.linear import FeatureLearner, LinearThreshold, number_above
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass
from teachgym.models import Context, Model
from teachgym.models.linear import Linear, predict, vector_of
from teachgym.models.sparse import Floats, Indices


@kernel
def _update(weights: Floats, active: Indices, label: bool, alpha: float) -> None:
    """After a mistake: promote the active features if it missed a yes, and otherwise demote them."""
    for feature in active:
        if label:
            weights[feature] *= alpha
        else:
            weights[feature] /= alpha


@subroutine
def _winnow(linear: Linear, context: Context, weights: Floats, instance: int, label: bool) -> None:
    if predict(linear, context, weights, instance) != label:
        active, _ = vector_of(linear, instance)
        _update(weights, active, label, linear.rate)


class SparseWinnow(LinearThreshold):
    """Winnow2 (Littlestone, 1988) on a stream. By default it says yes from a sum of `n_features` up.

    With the defaults it makes at most 2 + 3r(1 + log2 n) mistakes on a disjunction of r out of n features.
    """

    boolean = True
    yes_at_threshold = True

    def __init__(self, n_features: int, alpha: float = 2, threshold: float | None = None) -> None:
        super().__init__(n_features, weight=1.0)
        self.alpha = number_above("alpha", alpha, 1)
        self.threshold = number_above("threshold", n_features if threshold is None else threshold, 0)

    def update(self, active: Indices, values: Floats, label: bool) -> None:
        _update(self.state, active, label, self.alpha)


class Winnow(FeatureLearner):
    """Winnow2: multiplies or divides the active weights after a mistake."""

    deterministic = True
    remembers = "mistakes"

    def __init__(
        self,
        concepts: ConceptClass,
        seed: int | None = None,
        alpha: float = 2,
        threshold: float | None = None,
        one_hot: bool = False,
    ) -> None:
        self._settings = alpha, threshold
        super().__init__(concepts, seed, one_hot)

    def build_model(self) -> Model:
        stream = SparseWinnow(self.n_features, *self._settings)
        return self.model_like(stream, _winnow, stream.alpha)
