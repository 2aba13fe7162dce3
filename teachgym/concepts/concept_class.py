"""The concept class: the one table type that everything else reads."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.compiled.bits import Bits, pack, pack_examples, transposed, unpack, words_for
from teachgym.concepts.blocks import blocks
from teachgym.concepts.checks import check_size, checked_cells, checked_features, checked_names
from teachgym.concepts.classifiers import predictions
from teachgym.concepts.equal_rows import find_row, first_equal_rows
from teachgym.concepts.labels import Example, FixedTarget, Target, as_label, as_labels, is_labels
from teachgym.concepts.weights import integer_weights
from teachgym.errors import InputError, whole_number
from teachgym.messages import listing, suggestion

_Array = TypeVar("_Array", bound=NDArray[Any])


def frozen(array: _Array) -> _Array:
    """A read-only view that not even `setflags` can reopen, since all agents in a process share a class's arrays."""
    return np.asarray(array.data.toreadonly())  # type: ignore[return-value]


class ConceptClass:
    """An immutable table of yeses and noes: a row is a hypothesis, a column an instance.

    `weights` has a number for each instance, `names` a name for each row, `instance_names` one for each column, and
    `features` a vector for each instance. Identical rows are one concept, which its first row stands for.
    """

    def __init__(
        self,
        matrix: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        names: Iterable[str] | None = None,
        instance_names: Iterable[str] | None = None,
        features: ArrayLike | None = None,
    ) -> None:
        cells = checked_cells(matrix)
        self.n_rows: int = cells.shape[0]
        self.n_instances: int = cells.shape[1]
        by_concept = np.empty((self.n_rows, words_for(2 * self.n_instances)), np.uint64)
        pack_examples(frozen(cells.ravel()), self.n_instances, by_concept)
        #: (rows, words): the examples that each row agrees with
        self.by_concept: Bits = frozen(by_concept)
        #: (instances,): the weights as whole numbers. An error is a `cost` in these units, over `total_units`.
        self.units: NDArray[np.int64] = frozen(
            np.ones(self.n_instances, np.int64) if weights is None else integer_weights(weights, self.n_instances)
        )
        self.total_units: int = self.n_instances if weights is None else int(self.units.sum())
        self.uniform: bool = weights is None or bool((self.units == 1).all())
        self.names = checked_names("names", names, self.n_rows, "rows")
        self.instance_names = checked_names("instance_names", instance_names, self.n_instances, "instances")
        #: (instances, dimensions), or None
        self.features = None if features is None else frozen(checked_features(features, self.n_instances))

    @classmethod
    def from_classifiers(
        cls,
        classifiers: Iterable[Any] | Mapping[str, Any],
        X: Any,
        weights: ArrayLike | None = None,
        *,
        positive: Any = None,
        instance_names: Iterable[str] | None = None,
    ) -> Self:
        """A row for each fitted classifier, or function of X, and an instance for each row of X, its features.

        Predictions must be yes (1) or no (0), unless `positive` names the class that counts as yes. A mapping's keys
        name the rows.
        """
        if not isinstance(classifiers, Iterable) or not (listed := list(classifiers)):
            raise InputError(f"classifiers must be a list of at least one fitted classifier, not {classifiers!r}")
        names = listed if isinstance(classifiers, Mapping) else None
        features = checked_features(X.toarray() if hasattr(X, "toarray") else X)
        check_size(len(listed), len(features))
        matrix = predictions(classifiers.values() if isinstance(classifiers, Mapping) else listed, X, positive)
        return cls(matrix, weights, names=names, instance_names=instance_names, features=features)

    def reweighted(self, weights: ArrayLike | None, features: ArrayLike | None = None) -> "ConceptClass":
        """The same table and names with other weights and, if they are given, other features."""
        features = self.features if features is None else features
        return ConceptClass(
            self.labels(slice(None)), weights, names=self.names, instance_names=self.instance_names, features=features
        )

    @cached_property
    def matrix(self) -> NDArray[np.bool_]:
        """(rows, instances): the table as it was given."""
        cells = np.empty((self.n_rows, self.n_instances), bool)
        for rows in blocks(self.n_rows, self.n_instances):
            cells[rows] = self.labels(rows)
        return frozen(cells)

    def labels(self, rows: int | slice | NDArray[np.integer[Any]]) -> NDArray[np.bool_]:
        """A copy of `matrix[rows]` that does not unpack the whole table."""
        return unpack(self.by_concept[rows], 2 * self.n_instances)[..., 1::2].copy()

    @cached_property
    def weights(self) -> NDArray[np.float64]:
        """(instances,): they sum to 1."""
        return frozen(self.units / self.total_units)

    def draw_instance(self, rng: np.random.Generator) -> int:
        """An instance drawn by weight, so never one of weight 0."""
        return int(self._running_units.searchsorted(rng.integers(self.total_units), side="right"))

    @cached_property
    def _running_units(self) -> NDArray[np.int64]:
        return np.cumsum(self.units)

    @cached_property
    def first_row(self) -> NDArray[np.intp]:
        """(rows,): the lowest row with the same labels."""
        return frozen(first_equal_rows(self.by_concept))

    @cached_property
    def distinct(self) -> NDArray[np.intp]:
        """(concepts,): the first row of each concept, ascending."""
        return frozen(np.flatnonzero(self.first_row == np.arange(self.n_rows)))

    @property
    def n_concepts(self) -> int:
        return len(self.distinct)

    @cached_property
    def everyone(self) -> Bits:
        """(words,): `distinct` as a set, which is the version space before any example."""
        return frozen(pack(self.first_row == np.arange(self.n_rows)))

    @cached_property
    def by_example(self) -> Bits:
        """(2 * instances, words): the concepts that agree with each example, by their first rows."""
        columns = transposed(self.by_concept, 2 * self.n_instances)
        columns &= self.everyone
        return frozen(columns)

    @cached_property
    def digest(self) -> str:
        """A hash of the cells, weights and features, equal on every machine. Names do not count."""
        features = np.empty((0, 0)) if self.features is None else self.features
        hashed = hashlib.sha256(json.dumps([self.n_rows, self.n_instances, features.shape]).encode())
        for array in (self.by_concept, self.units, features):
            hashed.update(array.data if array.size else b"")
        return hashed.hexdigest()

    def row(self, target: Target) -> int:
        """The index of a row given by index, by name or by its labels."""
        if is_labels(target):
            return self.find(target)
        if not isinstance(target, str):
            return whole_number("a target's row index", target, 0, self.n_rows - 1)
        if target not in self._row_by_name:
            self._row_by_name[target] = self._look_up(target)
        return self._row_by_name[target]

    def _look_up(self, target: str) -> int:
        rows = [row for row, name in enumerate(self.names) if name == target]
        if not rows:
            raise InputError(f"unknown target {target!r}: {suggestion(target, self.names)}")
        if len(rows) > 1 and (self.by_concept[rows] != self.by_concept[rows[0]]).any():
            raise InputError(f"the name {target!r} is shared by rows {listing(rows)}, which differ: give an index")
        return rows[0]

    def find(self, labels: ArrayLike) -> int:
        """The first row with exactly these labels."""
        row = find_row(self.by_concept, self._packed(self._labelling(labels)))
        if row < 0:
            raise InputError("no concept of the class has these labels")
        return row

    def resolve(self, target: Target) -> FixedTarget:
        """The target's row if it has one, and otherwise its labels."""
        if not is_labels(target):
            return self.row(target)
        labels = self._labelling(target)
        row = find_row(self.by_concept, self._packed(labels))
        return row if row >= 0 else tuple(labels.tolist())

    def truth(self, target: Target) -> NDArray[np.bool_]:
        """(instances,): a copy of the target's labels, whether or not it is a row."""
        return self._labelling(target) if is_labels(target) else self.labels(self.row(target))

    def true_examples(self, target: Target) -> Bits:
        """(words,): the examples that the target agrees with, as in a row of `by_concept`."""
        examples: Bits = self._packed(self.truth(target))[0] if is_labels(target) else self.by_concept[self.row(target)]
        return frozen(examples)

    def _packed(self, labels: NDArray[np.bool_]) -> Bits:
        examples = np.empty((1, self.by_concept.shape[1]), np.uint64)
        pack_examples(frozen(labels), self.n_instances, examples)
        return examples

    def example(self, instance: Any, label: Any) -> Example:
        """`(instance, label)` as a plain int and bool, once checked."""
        return whole_number("an instance", instance, 0, self.n_instances - 1), as_label(label)

    def label(self, row: FixedTarget, instance: int) -> bool:
        """`matrix[row, instance]`. A target that is no row answers for itself."""
        if isinstance(row, tuple):
            return row[instance]
        return bool(self.by_concept.item(row, instance >> 5) >> (2 * (int(instance) & 31) + 1) & 1)

    def error(self, hypothesis: ArrayLike, target: Target) -> float:
        """The error of any labelling of the instances, in the class or not."""
        return self.cost(hypothesis, target) / self.total_units

    def cost(self, hypothesis: ArrayLike, target: Target) -> int:
        """`error`, in units."""
        return int(self.units @ (self._labelling(hypothesis, "a hypothesis") != self.truth(target)))

    def _labelling(self, labels: ArrayLike, what: str = "the target") -> NDArray[np.bool_]:
        given = as_labels(labels, f"each label of {what}")
        if given.shape != (self.n_instances,):
            raise InputError(
                f"{what} needs a label for each of {self.n_instances} instances, but has shape {given.shape}"
            )
        return given

    @cached_property
    def _row_by_name(self) -> dict[str, int]:
        """Only the names asked for so far: an index of a million would outweigh the table."""
        return {}

    def __len__(self) -> int:
        return self.n_rows

    def __repr__(self) -> str:
        return f"<ConceptClass of {self.n_rows:,} rows x {self.n_instances:,} instances>"

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.__dict__ or hasattr(ConceptClass, name):
            raise AttributeError(f"a ConceptClass is immutable: build a new one to change its {name}")
        self.__dict__[name] = value

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not hasattr(ConceptClass, name)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({name: frozen(v) if isinstance(v, np.ndarray) else v for name, v in state.items()})


def check_class(concepts: Any) -> None:
    if not isinstance(concepts, ConceptClass):
        raise InputError(f"expected a ConceptClass, not a {type(concepts).__name__}: load_class makes one")
