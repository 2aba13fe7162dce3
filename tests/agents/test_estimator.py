import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import BernoulliNB
from sklearn.neighbors import KNeighborsClassifier

import teachgym as tg

FEATURES, SPECIES = (array[::15] for array in load_iris(return_X_y=True))
TRUTH = SPECIES == 1
CONCEPTS = tg.ConceptClass([TRUTH], features=FEATURES)


def taught(instances, **parameters):
    learner = tg.make_agent("estimator", CONCEPTS, **parameters)
    for instance in instances:
        learner.learn(instance, TRUTH[instance])
    return learner


def test_it_answers_as_the_classifier_fitted_to_its_examples():
    model, shown = KNeighborsClassifier(1), [0, 4, 9]
    learner = taught(shown, model=model)
    expected = KNeighborsClassifier(1).fit(FEATURES[shown], TRUTH[shown]).predict(FEATURES).tolist()
    assert learner.hypothesis().tolist() == [learner.predict(instance) for instance in range(10)] == expected
    assert (
        taught(shown, model="sklearn.neighbors.KNeighborsClassifier", n_neighbors=1).hypothesis().tolist() == expected
    )
    assert not hasattr(model, "classes_")


def test_until_it_can_fit_it_answers_with_the_more_common_label():
    for shown, least, answer in (([], 2, False), ([4], 2, True), ([0, 4], 5, False), ([0, 4, 5], 5, True)):
        assert set(taught(shown, model=KNeighborsClassifier(), min_examples=least).hypothesis()) == {answer}


def test_an_unseeded_classifier_is_deterministic():
    assert taught([], model=RandomForestClassifier()).classifier.random_state == 0


def test_optimal_finds_its_best_lesson():
    learner = {"name": "estimator", "model": KNeighborsClassifier(1)}
    errors = [CONCEPTS.error(taught(pair, model=learner["model"]).hypothesis(), 0) for pair in np.ndindex(10, 10)]
    assert tg.Match(CONCEPTS, "optimal", learner, k=2, max_lies=0).play().error == min(errors)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"model": LinearRegression()}, "must be a classifier, which LinearRegression is not"),
        ({"model": "sklearn.svm.SVM"}, "must be a classifier, or a path"),
        ({"model": 3}, "must be a classifier, or a path"),
        ({"model": BernoulliNB, "alfa": 1}, "alfa"),
        ({"model": KNeighborsClassifier()}, "failed on 2 examples.*min_examples"),
    ],
)
def test_what_it_cannot_fit_is_named(parameters, cause):
    with pytest.raises(tg.InputError, match=cause):
        taught([0, 4], **parameters).hypothesis()


def test_a_class_without_features_is_refused():
    with pytest.raises(tg.InputError, match="needs a class with features"):
        tg.make_agent("estimator", tg.ConceptClass(np.eye(2)), model=BernoulliNB())
