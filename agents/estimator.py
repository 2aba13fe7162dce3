import pkgutil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Learner
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError, whole_number


class Estimator(Learner):
    """Fits a scikit-learn classifier to the examples' features.

    `model` is a classifier, or the import path of its class; further parameters are the classifier's. Until it has
    seen both labels, and `min_examples` in all, it answers with the more common label, and no on a tie. A
    `random_state` that was left unset becomes 0.
    """

    deterministic = True
    needs_version_space = False
    #: What a search is charged for a fit, in units of about a nanosecond.
    work_an_answer = 10**6

    def __init__(
        self, concepts: ConceptClass, seed: int | None = None, *, model: Any, min_examples: int = 2, **parameters: Any
    ) -> None:
        self.classifier = _classifier(model, parameters)
        self.min_examples = whole_number("min_examples", min_examples)
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        if concepts.features is None:
            raise InputError("estimator needs a class with features: see ConceptClass.from_classifiers, or features=")
        super().reset(concepts, seed)
        self._features = concepts.features
        self._instances: list[int] = []
        self._labels: list[bool] = []
        self._answers: NDArray[np.bool_] | None = None

    def learn(self, instance: int, label: bool) -> None:
        instance, label = self.concepts.example(instance, label)
        self._instances.append(instance)
        self._labels.append(label)
        self._answers = None

    def predict(self, instance: int) -> bool:
        return bool(self.hypothesis()[self.concepts.example(instance, False)[0]])

    def hypothesis(self) -> NDArray[np.bool_]:
        if self._answers is None:
            self._answers = self._fitted_answers()
        return self._answers.copy()

    def _fitted_answers(self) -> NDArray[np.bool_]:
        from sklearn import clone

        seen, yeses = len(self._labels), sum(self._labels)
        if seen < self.min_examples or yeses in (0, seen):
            return np.full(self.concepts.n_instances, 2 * yeses > seen)
        try:
            fitted = clone(self.classifier).fit(self._features[self._instances], np.array(self._labels, int))
            return np.asarray(fitted.predict(self._features), bool)
        except ValueError as error:
            raise InputError(
                f"{type(self.classifier).__name__} failed on {seen} examples: {error}. "
                "If it needs more of them, give estimator a larger min_examples"
            ) from error


def _classifier(model: Any, parameters: dict[str, Any]) -> Any:
    try:
        from sklearn.base import clone, is_classifier
    except ImportError:
        raise InputError("estimator needs scikit-learn: pip install scikit-learn") from None
    try:
        found = pkgutil.resolve_name(model) if isinstance(model, str) else model
        classifier = clone(found() if isinstance(found, type) else found).set_params(**parameters)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise InputError(f'model must be a classifier, or a path such as "sklearn.svm.SVC": {error}') from None
    if not is_classifier(classifier):
        raise InputError(f"model must be a classifier, which {type(classifier).__name__} is not")
    settings = classifier.get_params()
    return classifier.set_params(
        **{key: 0 for key in settings if key.endswith("random_state") and settings[key] is None}
    )
