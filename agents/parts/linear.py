"""Linear threshold learners, over a stream of sparse vectors or over the instances of a class."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.agent import Learner
from teachgym.agents.parts.memory import Memory
from teachgym.agents.parts.sparse import Floats, Indices, SparseRows, SparseVector, one_hot_rows, read_rows, read_vector
from teachgym.compiled.jit import kernel
from teachgym.concepts import MAX_CELLS, ConceptClass, as_label, as_labels
from teachgym.errors import InputError, whole_number


class LinearThreshold:
    """Says yes when the weighted sum of the features exceeds `threshold`, and changes only after a mistake.

    A vector is the indices of its features that are 1, or a mapping from index to value.
    """

    #: Whether it takes only features that are 0 or 1.
    boolean: ClassVar[bool] = False
    #: Whether a sum that equals the threshold is a yes.
    yes_at_threshold: ClassVar[bool] = False

    def __init__(self, n_features: int, weight: float) -> None:
        self.n_features = whole_number("n_features", n_features, 1, MAX_CELLS)
        self.weights: Floats = np.full(self.n_features, weight)
        self.threshold = 0.0
        self.mistakes = 0

    def update(self, active: Indices, values: Floats | float, label: bool) -> None:
        """What to do after a mistake on the vector that has `values` at `active`."""
        raise NotImplementedError

    def predict(self, vector: SparseVector) -> bool:
        return self.says_yes(*read_vector(vector, self.boolean))

    def learn(self, vector: SparseVector, label: bool) -> bool:
        """Take one example, and say whether it was a mistake."""
        return self.correct(*read_vector(vector, self.boolean), as_label(label))

    def predict_many(self, vectors: Any) -> NDArray[np.bool_]:
        """A prediction for each row of an array or a SciPy sparse matrix."""
        return self.label_rows(read_rows(vectors, self.n_features, self.boolean))

    def learn_many(self, vectors: Any, labels: ArrayLike) -> NDArray[np.bool_]:
        """Take the rows of an array or a SciPy sparse matrix in order, and say which were mistakes."""
        rows, truth = read_rows(vectors, self.n_features, self.boolean), as_labels(labels)
        if truth.shape != (len(rows.starts) - 1,):
            raise InputError(f"labels needs a True or False for each of the {len(rows.starts) - 1:,} vectors")
        mistaken, row = np.zeros(len(truth), bool), -1
        while (row := self._scan(rows, truth, row + 1, checking=True)) >= 0:
            mistaken[row] = self.correct(*rows.vector(row), bool(truth[row]))
        return mistaken

    def says_yes(self, active: Indices, values: Floats) -> bool:
        verdict = _verdict(self.weights, self.threshold, self.yes_at_threshold, active, values)
        if verdict < 0:
            raise InputError(f"feature {active[~verdict]} is not from 0 to {self.n_features - 1:,}")
        return verdict == 1

    def correct(self, active: Indices, values: Floats, label: bool) -> bool:
        """`learn`, for a vector that has been read."""
        mistaken = self.says_yes(active, values) != label
        if mistaken:
            self.mistakes += 1
            self.update(active, values if len(values) else 1.0, label)
        return mistaken

    def label_rows(self, rows: SparseRows) -> NDArray[np.bool_]:
        labels = np.empty(len(rows.starts) - 1, bool)
        self._scan(rows, labels, 0, checking=False)
        return labels

    def _scan(self, rows: SparseRows, labels: NDArray[np.bool_], first: int, checking: bool) -> int:
        return _label_rows(self.weights, self.threshold, self.yes_at_threshold, *rows, labels, first, checking)


class FeatureLearner(Learner):
    """A linear threshold over the class's features, or over one feature an instance if it has none or `one_hot`."""

    needs_version_space = False

    def __init__(self, concepts: ConceptClass, seed: int | None = None, one_hot: bool = False) -> None:
        self.one_hot = as_label(one_hot, "one_hot")
        self._vectors: Memory[SparseRows] = Memory()
        super().__init__(concepts, seed)

    def new_model(self, n_features: int) -> LinearThreshold:
        raise NotImplementedError

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        features = None if self.one_hot else concepts.features
        self.model = self.new_model(concepts.n_instances if features is None else features.shape[1])
        self._rows = self._vectors.recall(concepts, None, lambda: self._sparse(features))

    def _sparse(self, features: Floats | None) -> SparseRows:
        if features is None:
            return one_hot_rows(self.concepts.n_instances)
        try:
            return read_rows(features, self.model.n_features, self.model.boolean)
        except InputError as error:
            raise InputError(f"{error}; with (one_hot=True) it takes each instance as a feature instead") from None

    @property
    def weights(self) -> Floats:
        """(features,)"""
        return self.model.weights

    @property
    def threshold(self) -> float:
        return self.model.threshold

    @property
    def state(self) -> tuple[bytes, float]:
        """All that its answers depend on."""
        return self.model.weights.tobytes(), self.model.threshold

    @state.setter
    def state(self, state: tuple[bytes, float]) -> None:
        self.model.weights, self.model.threshold = np.frombuffer(bytearray(state[0])), state[1]

    def predict(self, instance: int) -> bool:
        instance, _ = self.concepts.example(instance, False)
        return self.model.says_yes(*self._rows.vector(instance))

    def learn(self, instance: int, label: bool) -> None:
        instance, label = self.concepts.example(instance, label)
        self.model.correct(*self._rows.vector(instance), label)

    def hypothesis(self) -> NDArray[np.bool_]:
        return self.model.label_rows(self._rows)


@kernel
def _verdict(weights: Floats, threshold: float, or_equal: bool, active: Indices, values: Floats) -> int:
    """1 for yes, 0 for no, or `~i` if `active[i]` is no feature. Every prediction sums here, so all round alike."""
    total = 0.0
    for i in range(len(active)):
        if not 0 <= active[i] < len(weights):
            return ~i
        total += weights[active[i]] * (values[i] if len(values) else 1.0)
    return int(total > threshold or (or_equal and total == threshold))


@kernel
def _label_rows(
    weights: Floats,
    threshold: float,
    or_equal: bool,
    starts: Indices,
    active: Indices,
    values: Floats,
    labels: NDArray[np.bool_],
    first: int,
    checking: bool,
) -> int:
    """Fill `labels` from `first` on or, if `checking`, return the first of them that it gets wrong. Otherwise -1."""
    for row in range(first, len(labels)):
        start, end = starts[row], starts[row + 1]
        yes = _verdict(weights, threshold, or_equal, active[start:end], values[start:end]) == 1
        if checking and yes != labels[row]:
            return row
        labels[row] = yes
    return -1
