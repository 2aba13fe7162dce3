from teachgym.agents.parts.linear import FeatureLearner, LinearThreshold
from teachgym.agents.parts.sparse import Floats, Indices
from teachgym.concepts import ConceptClass, as_label


class SparsePerceptron(LinearThreshold):
    """The perceptron (Rosenblatt, 1958) on a stream. It learns its threshold too, unless `bias` is off."""

    def __init__(self, n_features: int, bias: bool = True) -> None:
        super().__init__(n_features, weight=0.0)
        self.bias = as_label(bias, "bias")

    def update(self, active: Indices, values: Floats | float, label: bool) -> None:
        sign = 1 if label else -1
        self.weights[active] += sign * values
        if self.bias:
            self.threshold -= sign


class Perceptron(FeatureLearner):
    """Adds or subtracts the feature vector after a mistake."""

    deterministic = True
    remembers = "mistakes"

    def __init__(
        self, concepts: ConceptClass, seed: int | None = None, bias: bool = True, one_hot: bool = False
    ) -> None:
        self._bias = bias
        super().__init__(concepts, seed, one_hot)

    def new_model(self, n_features: int) -> LinearThreshold:
        return SparsePerceptron(n_features, self._bias)
