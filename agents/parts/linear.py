"""Linear threshold learners, over a stream of sparse vectors or over the instances of a class."""

import math
import numbers
import weakref
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.compiled.jit import kernel
from teachgym.concepts import MAX_CELLS, ConceptClass, as_label, as_labels
from teachgym.errors import InputError, whole_number
from teachgym.models import Model, ModelLearner
from teachgym.models.linear import Linear, linear_model, one_hot_vectors, says_yes, vectors_of
from teachgym.models.model import Function
from teachgym.models.sparse import Floats, Indices, SparseRows, SparseVector, read_rows, read_vector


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
        #: The weights, and then the threshold.
        self.state: Floats = np.full(self.n_features + 1, weight)
        self.threshold = 0.0
        self.mistakes = 0

    @property
    def weights(self) -> Floats:
        return self.state[:-1]

    @property
    def threshold(self) -> float:
        return self.state.item(-1)

    @threshold.setter
    def threshold(self, threshold: float) -> None:
        self.state[-1] = threshold

    def update(self, active: Indices, values: Floats, label: bool) -> None:
        """What to do after a mistake on the vector that has `values` at `active`."""
        raise NotImplementedError

    def predict(self, vector: SparseVector) -> bool:
        return self._says_yes(*read_vector(vector, self.boolean))

    def learn(self, vector: SparseVector, label: bool) -> bool:
        """Take one example, and say whether it was a mistake."""
        return self._correct(*read_vector(vector, self.boolean), as_label(label))

    def predict_many(self, vectors: Any) -> NDArray[np.bool_]:
        """A prediction for each row of an array or a SciPy sparse matrix."""
        rows = read_rows(vectors, self.n_features, self.boolean)
        labels = np.empty(len(rows.starts) - 1, bool)
        self._scan(rows, labels, 0, checking=False)
        return labels

    def learn_many(self, vectors: Any, labels: ArrayLike) -> NDArray[np.bool_]:
        """Take the rows of an array or a SciPy sparse matrix in order, and say which were mistakes."""
        rows, truth = read_rows(vectors, self.n_features, self.boolean), as_labels(labels)
        if truth.shape != (len(rows.starts) - 1,):
            raise InputError(f"labels needs a True or False for each of the {len(rows.starts) - 1:,} vectors")
        mistaken, row = np.zeros(len(truth), bool), -1
        while (row := self._scan(rows, truth, row + 1, checking=True)) >= 0:
            mistaken[row] = self._correct(*rows.vector(row), bool(truth[row]))
        return mistaken

    def _says_yes(self, active: Indices, values: Floats) -> bool:
        verdict = _verdict(self.state, self.yes_at_threshold, active, values)
        if verdict < 0:
            raise InputError(f"feature {active[~verdict]} is not from 0 to {self.n_features - 1:,}")
        return verdict == 1

    def _correct(self, active: Indices, values: Floats, label: bool) -> bool:
        mistaken = self._says_yes(active, values) != label
        if mistaken:
            self.mistakes += 1
            self.update(active, values, label)
        return mistaken

    def _scan(self, rows: SparseRows, labels: NDArray[np.bool_], first: int, checking: bool) -> int:
        return _label_rows(self.state, self.yes_at_threshold, *rows, labels, first, checking)


class FeatureLearner(ModelLearner):
    """A linear threshold over the class's features, or over one feature an instance if it has none or `one_hot`."""

    needs_version_space = False

    def __init__(self, concepts: ConceptClass, seed: int | None = None, one_hot: bool = False) -> None:
        self.one_hot = as_label(one_hot, "one_hot")
        super().__init__(concepts, seed)

    @property
    def n_features(self) -> int:
        features = self.concepts.features
        return self.concepts.n_instances if features is None or self.one_hot else int(features.shape[1])

    def model_like(self, stream: LinearThreshold, learn: Function, rate: float) -> Model:
        """The model that starts as `stream` does, and sees the class's instances as vectors."""
        if self.concepts.features is None or self.one_hot:
            rows = one_hot_vectors(self.concepts.n_instances)
        else:
            rows = _vectors(self.concepts, stream.boolean)
        return linear_model(stream.state, learn, rows._replace(yes_at_threshold=stream.yes_at_threshold, rate=rate))

    @property
    def weights(self) -> Floats:
        """(features,)"""
        return self.model_state[:-1]

    @property
    def threshold(self) -> float:
        return float(self.model_state[-1])

    @property
    def state(self) -> bytes:
        """All that its answers depend on."""
        return self.model_state.tobytes()

    @state.setter
    def state(self, state: bytes) -> None:
        self.model_state = np.frombuffer(bytearray(state))


def number_above(name: str, value: Any, bound: float) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not bound < float(value) < math.inf:
        raise InputError(f"{name} must be a number above {bound}, not {value!r}")
    return float(value)


_read: weakref.WeakKeyDictionary[ConceptClass, dict[bool, Linear]] = weakref.WeakKeyDictionary()


def _vectors(concepts: ConceptClass, boolean: bool) -> Linear:
    """The class's features, read once however many learners are built."""
    assert concepts.features is not None
    known = _read.setdefault(concepts, {})
    if boolean not in known:
        try:
            known[boolean] = vectors_of(concepts.features, boolean)
        except InputError as error:
            raise InputError(f"{error}; with (one_hot=True) it takes each instance as a feature instead") from None
    return known[boolean]


@kernel
def _verdict(state: Floats, or_equal: bool, active: Indices, values: Floats) -> int:
    """1 for yes, 0 for no, or `~i` if `active[i]` is no feature."""
    for i in range(len(active)):
        if not 0 <= active[i] < len(state) - 1:
            return ~i
    return int(says_yes(state, or_equal, active, values))


@kernel
def _label_rows(
    state: Floats,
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
        yes = _verdict(state, or_equal, active[start:end], values[start:end]) == 1
        if checking and yes != labels[row]:
            return row
        labels[row] = yes
    return -1
