from teachgym.agents.parts.linear import FeatureLearner, LinearThreshold
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass, as_label
from teachgym.models import Context, Model
from teachgym.models.linear import Linear, predict, vector_of
from teachgym.models.sparse import Floats, Indices


@kernel
def _update(weights: Floats, active: Indices, values: Floats, label: bool, threshold_step: float) -> None:
    """After a mistake: add the vector to the weights if it missed a yes, and otherwise subtract it."""
    sign = 1 if label else -1
    for i, feature in enumerate(active):
        value = values[i] if len(values) else 1.0  # no values are stored where all are 1
        weights[feature] += sign * value
    weights[-1] -= sign * threshold_step  # the threshold is stored after the weights


@subroutine
def _perceptron(linear: Linear, context: Context, weights: Floats, instance: int, label: bool) -> None:
    if predict(linear, context, weights, instance) != label:
        active, values = vector_of(linear, instance)
        _update(weights, active, values, label, linear.rate)


class SparsePerceptron(LinearThreshold):
    """The perceptron (Rosenblatt, 1958) on a stream. It learns its threshold too, unless `bias` is off."""

    def __init__(self, n_features: int, bias: bool = True) -> None:
        super().__init__(n_features, weight=0.0)
        self.bias = as_label(bias, "bias")

    def update(self, active: Indices, values: Floats, label: bool) -> None:
        _update(self.state, active, values, label, float(self.bias))


class Perceptron(FeatureLearner):
    """Adds or subtracts the feature vector after a mistake."""

    deterministic = True
    remembers = "mistakes"

    def __init__(
        self, concepts: ConceptClass, seed: int | None = None, bias: bool = True, one_hot: bool = False
    ) -> None:
        self._bias = bias
        super().__init__(concepts, seed, one_hot)

    def build_model(self) -> Model:
        stream = SparsePerceptron(self.n_features, self._bias)
        return self.model_like(stream, _perceptron, float(stream.bias))
