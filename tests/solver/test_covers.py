"""Each method for large covers, alone, against enumeration."""

import itertools

import numpy as np
import pytest

import reference
import teachgym as tg
from teachgym.solver import covers
from teachgym.solver.dimension import narrow_teaching_set
from teachgym.solver.omissions import Omissions
from teachgym.solver.swaps import Swaps
from teachgym.solver.turns import until


def cover_class(sets):
    return tg.ConceptClass(np.vstack([np.zeros(sets.shape[1], bool), sets]))


def some_sets(seed, instances=14):
    """Sets of two to five instances. With an even seed they are closed under rotation."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 4, 40) + seed % 3
    sets = rng.permuted(np.arange(instances) < sizes[:, None], axis=1)
    return sets if seed % 2 else np.vstack([np.roll(sets[:3], shift, axis=1) for shift in range(instances)])


def smallest_by_enumeration(sets):
    subsets = np.arange(2 ** sets.shape[1])
    masks = sets @ 2 ** np.arange(sets.shape[1])
    return np.bitwise_count(subsets[(subsets[:, None] & masks).all(axis=1)]).min()


def affine_lines(dimensions):
    points = list(itertools.product(range(3), repeat=dimensions))
    lines = {
        frozenset(map(points.index, [a, b, tuple(-(x + y) % 3 for x, y in zip(a, b, strict=True))]))
        for a, b in itertools.combinations(points, 2)
    }
    return np.eye(len(points), dtype=bool)[sorted(map(sorted, lines))].any(axis=1)


@pytest.fixture(params=["_omit", "_search", "_solve_linear"])
def one_method(request, monkeypatch):
    method = getattr(covers._Core, request.param)
    arguments = [covers.FIRST_TRY] * (request.param == "_solve_linear")
    monkeypatch.setattr(covers._Core, "_methods", lambda core, _: method(core, *arguments))
    monkeypatch.setattr(covers.Cover, "steps", lambda cover: until(cover.settled, cover._work_on_cores(prove=True)))
    monkeypatch.setattr(covers, "LARGEST_SEARCHED", 0)
    monkeypatch.setattr("teachgym.solver.dimension.improved", lambda ranking, actions, k: actions)


@pytest.mark.usefixtures("one_method")
@pytest.mark.parametrize("core_rows", [12, 4096])
def test_each_exact_method_agrees_with_enumeration(core_rows, monkeypatch):
    monkeypatch.setattr(covers, "CORE_ROWS", core_rows)
    for seed in range(12):
        sets = some_sets(seed)
        examples = tg.teaching_set(cover_class(sets), 0)
        assert len(examples) == smallest_by_enumeration(sets)
        assert reference.consistent(cover_class(sets), examples) == [0]


@pytest.mark.parametrize("seed", range(6))
def test_the_local_search_finds_the_smallest_cover_and_no_smaller(seed):
    sets = some_sets(seed)
    size, swaps = smallest_by_enumeration(sets), Swaps(sets)
    picked, _ = swaps.run(size, 2**24)
    assert len(picked) == size
    assert sets[:, picked].any(axis=1).all()
    assert swaps.run(size - 1, 2**18)[0] is None


@pytest.mark.parametrize("seed", range(3))
def test_omissions_can_pause_anywhere_and_span_several_words(seed):
    parts = [some_sets(2 * seed + 1), some_sets(2 * seed)]
    clique = np.eye(60, dtype=bool)[np.transpose(np.triu_indices(60, 1))].any(axis=1)
    sets = np.vstack(
        [np.pad(part, ((0, 0), (14 * i, 88 - 14 * i - part.shape[1]))) for i, part in enumerate([*parts, clique])]
    )
    sets = np.random.default_rng(seed).permutation(sets, axis=1)
    search, best = Omissions(sets, np.empty((0, 88), np.uint32)), range(88)
    while not search.exhausted:
        best = search.run(len(best) - 1, 20_000)[0] or best
    assert len(best) == 59 + sum(map(smallest_by_enumeration, parts))
    assert sets[:, best].any(axis=1).all()


@pytest.mark.parametrize(("dimensions", "largest_cap"), [(2, 4), (3, 9), (4, 20)])
def test_the_lines_of_a_ternary_space_have_their_known_cover(dimensions, largest_cap):
    """What a cover of the lines omits is a cap. Pellegrino (1970) proved the largest in four dimensions."""
    assert tg.teaching_dimension(cover_class(affine_lines(dimensions)), 0) == 3**dimensions - largest_cap


@pytest.mark.parametrize("max_lies", [0, 1, None])
def test_long_lessons_agree_with_the_teaching_dimension(max_lies):
    sets = np.random.default_rng(0).random((200, 80)) < 0.04
    concepts = cover_class(sets[sets.sum(axis=1) > 1])
    size = tg.teaching_dimension(concepts, 0)
    enough, one_short = (tg.solve(concepts, 0, k, max_lies) for k in (size, size - 1))
    assert size > covers.LARGEST_SEARCHED + 1
    assert (enough.error, enough.optimal, one_short.error, one_short.optimal) == (0, True, 2 / 80, True)


def test_the_bounds_on_a_teaching_set_close_in_and_each_set_teaches():
    concepts = cover_class(affine_lines(3))
    steps = list(narrow_teaching_set(concepts, 0))
    lowers, sizes = [step.lower for step in steps], [len(step.examples) for step in steps]
    assert (lowers, sizes) == (sorted(lowers), sorted(sizes, reverse=True))
    assert lowers[0] < lowers[-1] == sizes[-1] == 18
    assert all(reference.consistent(concepts, step.examples) == [0] for step in steps)
