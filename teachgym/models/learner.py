"""The agent that a model makes, and the way back from an agent to its model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import MOVES, Learner, is_builtin
from teachgym.compiled.bits import Bits
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.models.calls import chance, learn, pinned, start
from teachgym.models.context import Context, context_of
from teachgym.models.model import Model

_START, _ASK = -1, -2  # in an action's place
_NO_CHANCES: NDArray[np.float64] = np.empty(0)


class ModelLearner(Learner):
    """A learner that runs on the Model from its `build_model`. It predicts yes where the chance is above a half."""

    def build_model(self) -> Model:
        """Its model for `self.concepts`."""
        raise self._unwritten("build_model")

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        known = getattr(self, "_model_for", None) is concepts
        super().reset(concepts, seed)
        if not known:
            self.model = self.build_model()
            self._model_for = concepts
        self._context = context_of(concepts, seed=seed or 0)
        #: The model's state.
        self.model_state = np.empty_like(self.model.initial)
        self._run(_START)

    def learn(self, instance: int, label: bool) -> None:
        instance, label = self.concepts.example(instance, label)
        self._run(2 * instance + label)

    def predict(self, instance: int) -> bool:
        instance, _ = self.concepts.example(instance, False)
        return bool(self._answers(instance, 1)[0] > 0.5)

    def hypothesis(self) -> NDArray[np.bool_]:
        return self._answers(0, self.concepts.n_instances) > 0.5

    def probabilities(self) -> NDArray[np.float64]:
        """(instances,): the chance that it answers yes."""
        return self._answers(0, self.concepts.n_instances)

    def is_untaught(self) -> bool:
        first = np.empty(self.model.size, np.uint64)
        _run(self.model.address, first, _START, 0, _NO_CHANCES, *self._context)
        return first.tobytes() == self.model_state.tobytes()

    def _answers(self, first: int, count: int) -> NDArray[np.float64]:
        chances = np.empty(count)
        if not self._run(_ASK, first, chances):
            raise self._no_answer()
        return chances

    def _no_answer(self) -> InputError:
        return InputError(f"these examples leave {type(self).__name__} with no answer: no concept has any weight")

    def _run(self, action: int, first: int = 0, chances: NDArray[np.float64] = _NO_CHANCES) -> bool:
        return _run(self.model.address, self.model_state.view(np.uint64), action, first, chances, *self._context)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._context = context_of(self.concepts, seed=self.seed or 0)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_context"}


def model_of(learner: Any) -> Model | None:
    """The model that may stand in for a learner which has just been built, or None.

    A user's class must be a ModelLearner with a `build_model` of its own, and leave all of its play to that.
    """
    kind = type(learner)
    if is_builtin(learner):
        if isinstance(learner, ModelLearner):
            return learner.model
        return learner.build_model() if hasattr(learner, "build_model") else None
    if not (isinstance(learner, ModelLearner) and "build_model" in vars(kind)):
        return None
    methods = [getattr(kind, name) for name in (*MOVES, "chances_against") if hasattr(kind, name)]
    plays_by_model = all(method.__module__.startswith("teachgym.") for method in methods)
    return learner.model if plays_by_model and learner.is_untaught() else None


@kernel
def _run(model: int, state: Bits, action: int, first: int, chances: NDArray[np.float64], *fields: Any) -> bool:
    """Start, learn, or fill `chances` from instance `first` on. Say whether it had an answer."""
    context = pinned(Context(*fields))
    if action == _START:
        start(model, context, state)
    elif action != _ASK:
        learn(model, context, state, action)
    for i in range(len(chances)):
        chances[i] = chance(model, context, state, first + i)
        if np.isnan(chances[i]):
            return False
    return True
