import copy
import pickle
from fractions import Fraction

import numpy as np
import pytest

import teachgym as tg
from teachgym.compiled.bits import unpack


@pytest.mark.parametrize("shape", [(1, 1), (5, 3), (70, 31), (64, 32), (130, 33), (9, 64), (200, 100)])
def test_packed_forms_hold_the_table(shape):
    matrix = np.random.default_rng(0).random(shape) < 0.5
    concepts = tg.ConceptClass(np.asfortranarray(matrix))
    assert (concepts.matrix == matrix).all()
    firsts = [next(i for i, other in enumerate(matrix) if (other == row).all()) for row in matrix]
    assert concepts.first_row.tolist() == firsts == [concepts.find(row) for row in matrix]
    counted = np.array(firsts) == np.arange(len(matrix))
    by_example = unpack(concepts.by_example, len(matrix))
    assert (by_example[1::2] == (matrix.T & counted)).all()
    assert (by_example[0::2] == (~matrix.T & counted)).all()
    assert [concepts.label(len(matrix) - 1, x) for x in np.arange(shape[1])] == matrix[-1].tolist()


def test_a_class_cannot_be_changed():
    matrix, weights = np.eye(2, dtype=bool), np.array([1.0, 3.0])
    concepts = tg.ConceptClass(matrix, weights)
    matrix[0, 0], weights[0] = False, 9
    for same in (concepts, copy.deepcopy(concepts), pickle.loads(pickle.dumps(concepts))):
        assert (same.matrix.tolist(), same.weights.tolist()) == ([[True, False], [False, True]], [0.25, 0.75])
        for array in (same.matrix, same.weights, same.by_concept, same.by_example, same.units):
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 0
        with pytest.raises(AttributeError, match="immutable"):
            same.matrix = matrix


@pytest.mark.parametrize(
    ("weights", "units"),
    [
        ([0.1, 0.2, 0.3], [1, 2, 3]),
        (np.float32([0.1, 0.2, 0.3]), [1, 2, 3]),
        ([0.1, 0.2, 0.1 + 0.2], [1, 2, 3]),
        ([1 / 3, 1 / 7, 10 / 21], [7, 3, 10]),
        ([Fraction(1, 3), Fraction(1, 6), 0], [2, 1, 0]),
        ([1e-30, 2e-30, 3e-30], [1, 2, 3]),
        ([1e300, 2e300, 3e300], [1, 2, 3]),
        ([0.123456789, 0.2, 0.323456789], [123456789, 200000000, 323456789]),
        ([1000003, 2000003, 3000006], [1000003, 2000003, 3000006]),
    ],
)
def test_weights_become_their_true_proportions(weights, units):
    assert tg.ConceptClass([[0, 1, 1]], weights).units.tolist() == units


def test_awkward_weights_are_finely_rounded_and_stay_positive():
    weights = np.array([np.pi, np.e, 1e-320, 0, 2**0.5])
    concepts = tg.ConceptClass(np.eye(5), weights)
    assert concepts.weights == pytest.approx(weights / weights.sum(), abs=1e-15)
    assert (concepts.units > 0).tolist() == [True, True, True, False, True]


def test_a_tie_between_sums_of_weights_is_no_reason_to_lie():
    # The honest lesson leaves an error of 0.1 + 0.2, and the lie one of 0.3.
    concepts = tg.ConceptClass([[0, 0, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]], [0.1, 0.2, 0.3, 0.4])
    assert tg.solve(concepts, 0, 1) == tg.Lesson(((3, False),), 0.3, 0, True, 0.3)


def test_instances_are_drawn_by_weight():
    concepts, rng = tg.ConceptClass(np.eye(4), [0, 1, 0, 3]), np.random.default_rng(0)
    counts = np.bincount([concepts.draw_instance(rng) for _ in range(4000)], minlength=4)
    assert counts[[0, 2]].tolist() == [0, 0]
    assert 900 < counts[1] < 1100


def test_a_shared_name_is_a_target_only_if_its_rows_agree():
    concepts = tg.ConceptClass([[0], [1], [1], [1]], names=["frog", "frog", "newt", "newt"])
    assert concepts.row("newt") == 2
    with pytest.raises(tg.InputError, match="rows 0, 1"):
        concepts.row("frog")
    with pytest.raises(tg.InputError, match="did you mean 'newt'"):
        concepts.row("Newts")


@pytest.mark.parametrize(
    ("matrix", "more", "message"),
    [
        ([[0, 1], [1]], {}, "ragged: row 1 has 1"),
        ([], {}, "at least one row"),
        ([0, 1], {}, "shape"),
        ([[0, 2]], {}, "row 0, instance 1 holds 2"),
        ([[0, np.nan]], {}, "holds nan"),
        ([[None, 1]], {}, "holds None"),
        ([["y", "n"]], {}, "load_class"),
        ([[0, 1]], {"weights": [1, np.nan]}, "instance 1 has nan"),
        ([[0, 1]], {"weights": [-1, 2]}, "instance 0 has -1"),
        ([[0, 1]], {"weights": [0, 0]}, "all 0"),
        ([[0, 1]], {"weights": [1]}, "each of the 2"),
        ([[0, 1]], {"weights": ["a", "b"]}, "must be numbers"),
        ([[0, 1]], {"names": ["a", "b"]}, "2 entries for 1 rows"),
        ([[0, 1]], {"features": [[1]]}, "each of the 2"),
        (np.broadcast_to(True, (2**20, 2**11)), {}, "1,048,576 x 2,048"),
    ],
)
def test_bad_tables_are_refused_by_cause(matrix, more, message):
    with pytest.raises(tg.InputError, match=message):
        tg.ConceptClass(matrix, **more)


@pytest.mark.parametrize("name", ["matrix", "by_concept", "by_example", "units", "weights", "distinct", "features"])
def test_an_agent_cannot_reopen_a_classs_arrays(name):
    concepts = tg.ConceptClass(np.eye(3, dtype=bool), features=np.eye(3))
    for shared in (concepts, pickle.loads(pickle.dumps(concepts))):
        with pytest.raises(ValueError, match="WRITEABLE"):
            getattr(shared, name).setflags(write=True)
