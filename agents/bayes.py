from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.agents.parts.consistent import count_agreeing
from teachgym.compiled.bits import unpack
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError, share
from teachgym.models import Model, ModelLearner
from teachgym.models.bayes import ANSWERS, Answer, Belief, Floats, arrays_in, bayes_model

# A smaller share of the largest prior would leave too little room above the smallest float for the weights.
_SMALLEST_PRIOR = 1e-250


class Bayes(ModelLearner):
    """Weighs each concept by its prior and the examples against it.

    Each example that a concept contradicts multiplies its weight by q = noise / (1 - noise), or by that row's and
    instance's entry in `penalty` (STRICT: Singla et al., 2014). It answers with a concept drawn by weight ("sample"),
    with the heaviest ("map"), or with the weighted majority ("vote").
    """

    deterministic = False

    def __init__(
        self,
        concepts: ConceptClass,
        seed: int | None = None,
        noise: float = 0,
        answer: Answer = "sample",
        prior: ArrayLike | Literal["size"] | None = None,
        penalty: ArrayLike | None = None,
    ) -> None:
        self.noise, self.answer_by, self.prior, self.penalty = share("noise", noise), answer, prior, penalty
        if self.noise > 0.5:
            raise InputError(f"noise must be at most 0.5, not {noise!r}: with more, examples count against themselves")
        if self.noise and penalty is not None:
            raise InputError("give bayes either noise or penalty, not both")
        if not (isinstance(answer, str) and answer in ANSWERS):
            raise InputError(f'answer must be "sample", "map" or "vote", not {answer!r}')
        self.deterministic = answer != "sample"
        self.needs_version_space = not self.noise and penalty is None  # type: ignore[misc]
        super().__init__(concepts, seed)

    def build_model(self) -> Model:
        q = self.noise / (1 - self.noise) if self.penalty is None else _checked_penalty(self.penalty, self.concepts)
        return bayes_model(self.concepts, q, self.answer_by, _checked_prior(self.prior, self.concepts))

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self._version_space = VersionSpace(concepts)
        self._heard, self._drawn = 0, -1

    def learn(self, instance: int, label: bool) -> None:
        if self.needs_version_space:
            count_agreeing(self._version_space, instance, label)
            self._version_space = self._version_space.after(instance, label)
        super().learn(instance, label)
        self._heard, self._drawn = self._heard + 1, -1

    @property
    def posterior(self) -> Floats:
        """(rows,): each concept's weight, at its first row. They sum to 1, unless none is left."""
        if isinstance(self.model.constants, Belief):
            return arrays_in(self.model_state, self.concepts.n_rows).weights[: self.concepts.n_rows].copy()
        return unpack(self._version_space.bits, self.concepts.n_rows) / len(self._version_space)

    def predict(self, instance: int) -> bool:
        if self.answer_by != "sample":
            return super().predict(instance)
        instance, _ = self.concepts.example(instance, False)
        return self.concepts.label(self._sample(), instance)

    def hypothesis(self) -> NDArray[np.bool_]:
        return self.concepts.labels(self._sample()) if self.answer_by == "sample" else super().hypothesis()

    def chances_against(self, truth: NDArray[np.bool_]) -> NDArray[Any]:
        """With no weight left it has no answer, and so gets everything wrong."""
        return self.probabilities() if self.posterior.any() else ~truth

    def _sample(self) -> int:
        """One draw for each example, which does not depend on when it is asked for."""
        if self._drawn < 0:
            if not (posterior := self.posterior).any():
                raise self._no_answer()
            rng = self.rng if self.seed is None else np.random.default_rng([self.seed, self._heard])
            self._drawn = int(rng.choice(self.concepts.n_rows, p=posterior))
        return self._drawn


def _numbers(name: str, given: Any, shape: tuple[int, ...], expected: str) -> Floats:
    try:
        values = np.array(given, np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be {expected}, not {given!r:.60}") from None
    if values.shape != shape:
        raise InputError(f"{name} must be {expected}, but has shape {values.shape}")
    return values


def _checked_prior(prior: Any, concepts: ConceptClass) -> Floats | Literal["size"] | None:
    if prior is None or (isinstance(prior, str) and prior == "size"):
        return None if prior is None else "size"
    values = _numbers("prior", prior, (concepts.n_rows,), f'"size" or a number for each of {concepts.n_rows:,} rows')
    for row in np.flatnonzero(~np.isfinite(values) | (values < 0))[:1]:
        raise InputError(f"prior must be finite and not negative, but row {row} has {values[row]}")
    if not values.any():
        raise InputError("prior is all 0: at least one row must have some weight")
    shares = values / float(values.max())
    for row in np.flatnonzero((values > 0) & (shares < _SMALLEST_PRIOR))[:1]:
        raise InputError(f"each prior must be 0, or at least {_SMALLEST_PRIOR} of the largest, unlike row {row}'s")
    return shares


def _checked_penalty(penalty: Any, concepts: ConceptClass) -> Floats:
    shape = concepts.n_rows, concepts.n_instances
    values = _numbers("penalty", penalty, shape, "a table of {:,} rows x {:,} instances".format(*shape))
    for row, instance in np.argwhere(~((values >= 0) & (values <= 1)))[:1]:
        raise InputError(f"penalty must be from 0 to 1, but row {row}, instance {instance} has {values[row, instance]}")
    return values
