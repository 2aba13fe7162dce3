"""Each built-in learner's rule in words, full enough to work out its answer. The wording is model-written."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.messages import printable
from teachgym.registry import WORST_CASE, AgentSpec, make_agent, registered_agents
from teachgym.text.prompts import CROSSES_OUT, PICKS_WORST, TABLE, table

MAX_CELLS = 100_000

_CROSSES_OUT = CROSSES_OUT.format_map(TABLE._asdict())
_FIRST_LEFT = f"{_CROSSES_OUT} It answers with the first row that is left."
_FIXED_RULES = {
    **dict.fromkeys(("binary-search", "cal", "passive", "splitting"), _FIRST_LEFT),
    "random-consistent": f"{_CROSSES_OUT} It answers with one of those left, each as likely as the others.",
    "halving": f"{_CROSSES_OUT} It answers 1 for each instance to which more than half of those left give 1, else 0.",
    "candidate-elimination": (
        f"{_CROSSES_OUT} A row that is left is most specific if no other that is left has its 1s only where this one "
        "has 1s. The learner answers with the first such row."
    ),
    "soa": (
        f"{_CROSSES_OUT} For each instance it divides those left by their labels for it, and answers with the label of "
        "the side of greater depth, or 0 on a tie. No rows have depth -1, and one row has depth 0. The depth of "
        "several rows is 1 more than the depth of the shallower side, when they are divided by the instance that "
        "makes this greatest and leaves neither side empty."
    ),
}
_BAYES_ANSWERS = {
    "sample": "It answers with a row drawn at random, with chances in proportion to the scores.",
    "map": "It answers with the row of highest score, the first on a tie.",
    "vote": "It answers 1 for each instance whose rows with 1 hold more than half of the total score, else 0.",
}


class NamedClass(NamedTuple):
    """A class as a prompt shows it: with its distinct rows only."""

    concepts: ConceptClass
    instances: Sequence[str]
    rows: Sequence[str]


def rule_of(spec: AgentSpec, shown: NamedClass) -> str:
    """A user's own learner can only be named."""
    factory = spec.factory()
    path = f"{factory.__module__}:{getattr(factory, '__qualname__', '')}"
    name = next((name for name, place in registered_agents().items() if place == path), None)
    if name is None:
        return f"The learner runs the algorithm {printable(str(spec))} on your examples, in order, and then answers."
    if name in _FIXED_RULES:
        return _FIXED_RULES[name]
    if name not in _RULES:
        raise InputError(f"TextTeach cannot put the rule of {name} into words: give it as learner_rule=")
    settings = inspect.signature(factory).bind(shown.concepts, **spec.parameters)
    settings.apply_defaults()
    return _RULES[name](shown, settings.arguments)


def numbers(names: Sequence[str], values: Iterable[Any]) -> str:
    return ", ".join(f"{name} = {value:.12g}" for name, value in zip(names, values, strict=True))


def _worst_case(shown: NamedClass, settings: dict[str, Any]) -> str:
    if settings["target"] is None:
        return f"{_CROSSES_OUT} {PICKS_WORST.format_map(TABLE._asdict())}"
    labels = numbers(shown.instances, shown.concepts.labels(shown.concepts.row(settings["target"])))
    return f"{_CROSSES_OUT} Of those left, it picks the first that is farthest from these labels: {labels}."


def _winnow(shown: NamedClass, settings: dict[str, Any], first_version: bool = False) -> str:
    features, count = _features(shown, settings["one_hot"])
    alpha, threshold = settings["alpha"], settings["threshold"] or (count / 2 if first_version else count)
    lowers = "sets those to 0" if first_version else f"divides those by {alpha}"
    return (
        "The learner keeps a coefficient for each feature, at first 1. It gives an instance the label 1 if the "
        f"coefficients of the features that are 1 there sum to {'more than' if first_version else 'at least'} "
        f"{threshold:.12g}, else 0. {_ON_MISTAKES} If the example's label is 1, it multiplies the coefficients of the "
        f"features that are 1 there by {alpha}. If it is 0, it {lowers}. {_THEN_ANSWERS} {features}"
    )


def _perceptron(shown: NamedClass, settings: dict[str, Any]) -> str:
    lowers, raises = (" and lowers the threshold by 1", " and raises it by 1") if settings["bias"] else ("", "")
    return (
        "The learner keeps a threshold and a coefficient for each feature, all at first 0. It gives an instance the "
        f"label 1 if the sum of each feature times its coefficient is above the threshold, else 0. {_ON_MISTAKES} If "
        f"the example's label is 1, it adds the instance's features to the coefficients{lowers}. If it is 0, it "
        f"subtracts them{raises}. {_THEN_ANSWERS} {_features(shown, settings['one_hot'])[0]}"
    )


_ON_MISTAKES = "It takes your examples in order, and changes only when it would have labelled one otherwise."
_THEN_ANSWERS = "At the end it answers with its own label for each instance."


def _bayes(shown: NamedClass, settings: dict[str, Any]) -> str:
    concepts, prior, noise = shown.concepts, settings["prior"], settings["noise"]
    start = "1" if prior is None else "1 divided by the number of its 1s, or 1 if it has none"
    if not isinstance(prior, str | None):
        start = numbers(shown.rows, np.bincount(concepts.first_row, prior)[concepts.distinct])
    factor, factors = f"{noise / (1 - noise):.12g}", ""
    if settings["penalty"] is not None:
        if concepts.n_concepts < concepts.n_rows:
            raise InputError("TextTeach shows identical rows once, so it cannot state a penalty for each of them")
        factor = "the factor for that row and instance"
        factors = f" The factors are:\n{_number_table(['row', *shown.instances], shown.rows, settings['penalty'])}"
    return (
        f"The learner gives each row a score, at first {start}. For each of your examples, repeats included, it "
        f"multiplies the score of each row that disagrees by {factor}. {_BAYES_ANSWERS[settings['answer']]} If every "
        f"score is 0, the error is 1.{factors}"
    )


def _estimator(shown: NamedClass, settings: dict[str, Any]) -> str:
    classifier = make_agent("estimator", shown.concepts, model=settings["model"], **settings["parameters"]).classifier
    return (
        f"The learner fits scikit-learn's {' '.join(repr(classifier).split())} to the features and labels of your "
        f"examples, and answers with its predictions. Until it has {settings['min_examples']} examples, and both "
        "labels among them, it gives every instance the label that it has seen more often, or 0 on a tie. "
        f"{_features(shown, one_hot=False)[0]}"
    )


def _classroom(shown: NamedClass, settings: dict[str, Any]) -> str:
    counted = "mean" if settings["score"] == "mean" else "largest"
    opening = f"Several learners hear all your examples, and what counts is the {counted} of their errors."
    return "\n".join([opening, *_members(shown, settings["learners"])])


def _mixture(shown: NamedClass, settings: dict[str, Any]) -> str:
    members = _members(shown, settings["learners"])
    weights = np.ones(len(members)) if settings["weights"] is None else np.array(settings["weights"], float)
    chances = numbers([f"Learner {place + 1}" for place in range(len(members))], weights / weights.sum())
    return "\n".join([f"You are not told which of these learners you teach. The chances are {chances}.", *members])


def _members(shown: NamedClass, learners: Sequence[Any]) -> list[str]:
    return [f"Learner {place}: {rule_of(AgentSpec.of(learner), shown)}" for place, learner in enumerate(learners, 1)]


def _features(shown: NamedClass, one_hot: bool) -> tuple[str, int]:
    """What they are, and how many."""
    features = shown.concepts.features
    if features is None or one_hot:
        return "Each instance has a feature of its own, which is 1 there and 0 elsewhere.", len(shown.instances)
    headers = ["instance", *(f"feature {number + 1}" for number in range(features.shape[1]))]
    return f"The features are:\n{_number_table(headers, shown.instances, features)}", features.shape[1]


def _number_table(headers: Sequence[str], rows: Sequence[str], values: Any) -> str:
    if np.size(values) > MAX_CELLS:
        raise InputError(f"the learner's rule needs a table past a prompt's limit of {MAX_CELLS:,} cells")
    return table(headers, rows, ([f"{value:.12g}" for value in row] for row in np.asarray(values, float).tolist()))


_RULES: dict[str, Callable[[NamedClass, dict[str, Any]], str]] = {
    WORST_CASE: _worst_case,
    "winnow": _winnow,
    "winnow1": lambda shown, settings: _winnow(shown, settings, first_version=True),
    "perceptron": _perceptron,
    "bayes": _bayes,
    "estimator": _estimator,
    "classroom": _classroom,
    "mixture": _mixture,
}
