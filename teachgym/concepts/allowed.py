"""Which examples a teacher may show."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts.concept_class import ConceptClass, frozen
from teachgym.concepts.labels import as_labels
from teachgym.errors import InputError

#: A bool for each instance, one for each instance and label, or "positive" for the label yes. None allows all.
Allowed = Literal["positive"] | NDArray[Any] | list[Any] | tuple[Any, ...] | None


def allowed_examples(concepts: ConceptClass, allowed: Allowed) -> NDArray[np.bool_]:
    """(2 * instances,): a flag for each example, numbered as the actions are."""
    n = concepts.n_instances
    forms = f'a bool for each of the {n:,} instances, two for each (no, then yes), or "positive"'
    if allowed is None:
        return frozen(np.ones(2 * n, bool))
    if isinstance(allowed, str):
        if allowed != "positive":
            raise InputError(f"allowed must be {forms}, not {allowed!r}")
        return frozen(np.tile([False, True], n))
    flags = as_labels(allowed, "each entry of allowed")
    if flags.shape not in ((n,), (n, 2), (2 * n,)):
        raise InputError(f"allowed must be {forms}, but has shape {flags.shape}")
    return frozen(flags.repeat(2) if flags.shape == (n,) else flags.ravel())


def restriction(concepts: ConceptClass, allowed: Allowed) -> tuple[bool, ...] | None:
    """`allowed` as a scenario holds it: `allowed_examples`, or None if that is all of them."""
    flags = None if allowed is None else allowed_examples(concepts, allowed)
    return None if flags is None or flags.all() else tuple(flags.tolist())
