"""The table that a pool of classifiers makes of some points."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.errors import InputError
from teachgym.messages import listing


def predictions(classifiers: Collection[Any], points: Any, positive: Any) -> NDArray[np.bool_]:
    """(classifiers, points): whether each predicts the class `positive` or, if that is None, 1 rather than 0."""
    matrix = np.empty((len(classifiers), np.shape(points)[0]), bool)
    for row, classifier in enumerate(classifiers):
        predict = getattr(classifier, "predict", classifier)
        if not callable(predict):
            raise InputError(f"classifier {row} has no predict() method, and is no function: {classifier!r}")
        said = np.asarray(predict(points))
        if said.shape != matrix.shape[1:]:
            raise InputError(f"classifier {row} must predict one class for each point, not shape {said.shape}")
        matrix[row] = said == (1 if positive is None else positive)
        # It may know a class that it predicts for none of these points.
        for classes in (said, np.asarray(getattr(classifier, "classes_", ()))) if positive is None else ():
            if not ((classes == 0) | (classes == 1)).all():
                raise InputError(
                    f"classifier {row} predicts {_classes(classes)}: say with positive= which class is yes"
                )
    if positive is not None and not matrix.any():
        raise InputError(f"no classifier predicts positive={positive!r} for any point: the last has {_classes(said)}")
    return matrix


def _classes(said: NDArray[Any]) -> str:
    return listing([repr(value) for value in dict.fromkeys(said.tolist())], 6)
