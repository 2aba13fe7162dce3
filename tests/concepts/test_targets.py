"""Targets that are no row, and the examples that may be shown."""

import numpy as np
import pytest

import teachgym as tg
from teachgym.concepts.allowed import allowed_examples
from teachgym.concepts.version_space import costs_from

CONCEPTS = tg.ConceptClass([[1, 1, 0], [1, 0, 0], [0, 1, 1]], weights=[1, 2, 4])


def test_errors_are_measured_from_labels_that_are_no_row():
    assert costs_from(CONCEPTS, [0, 0, 1]).tolist() == [7, 5, 2]
    assert tg.VersionSpace(CONCEPTS, [(1, False)]).worst(np.array([False, False, True])) == (1, 5 / 7)
    assert CONCEPTS.error([1, 1, 1], (0, 0, 1)) == 3 / 7


def test_labels_name_a_row_only_if_they_are_one():
    assert CONCEPTS.row([1, 0, 0]) == 1
    with pytest.raises(tg.InputError, match="no concept of the class has these labels"):
        CONCEPTS.row([0, 0, 1])


@pytest.mark.parametrize(
    ("allowed", "actions"),
    [
        (None, [0, 1, 2, 3, 4, 5]),
        ("positive", [1, 3, 5]),
        ([1, 0, 1], [0, 1, 4, 5]),
        ([[1, 0], [0, 0], [0, 1]], [0, 5]),
    ],
)
def test_each_form_of_allowed(allowed, actions):
    assert np.flatnonzero(allowed_examples(CONCEPTS, allowed)).tolist() == actions


@pytest.mark.parametrize("allowed", ["negative", [1, 0], [0, 2, 1], [[1, 0, 1], [1, 1, 1]]])
def test_any_other_allowed_is_refused(allowed):
    with pytest.raises(tg.InputError, match="allowed"):
        allowed_examples(CONCEPTS, allowed)
