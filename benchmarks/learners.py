"""Learners against River and against direct NumPy, and how their time grows with the job."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from river import linear_model
from scipy import sparse
from timing import Row, best_times, duration, race, show

import teachgym as tg
from teachgym import families
from teachgym.agents.winnow import SparseWinnow

FEATURES, EXAMPLES, RELEVANT = 100_000, 5_000, 5
HYPOTHESES, INSTANCES = 10_000, 256


def stream(active: int, examples: int = EXAMPLES, features: int = FEATURES) -> list[tuple[dict[int, int], bool]]:
    """A disjunction of a few features, as the mappings that River takes. Both sides read the same objects."""
    rng, pairs = np.random.default_rng(0), []
    for _ in range(examples):
        relevant = np.flatnonzero(rng.random(RELEVANT) < 0.13)
        vector = np.union1d(relevant, rng.integers(RELEVANT, features, active))
        pairs.append((dict.fromkeys(vector.tolist(), 1), len(relevant) > 0))
    return pairs


def winnow(pairs: list[tuple[dict[int, int], bool]], features: int = FEATURES) -> int:
    model = SparseWinnow(features)
    return sum(model.learn(vector, label) for vector, label in pairs)


def river_perceptron(pairs: list[tuple[dict[int, int], bool]]) -> None:
    """Learning only, though Winnow also reports its mistakes."""
    model = linear_model.Perceptron()
    for vector, label in pairs:
        model.learn_one(vector, label)


def winnow_rows() -> Iterator[Row]:
    for active in (10, 50, 500):
        pairs = stream(active)
        case = f"Winnow, {EXAMPLES:,} vectors, {active} of {FEATURES:,} features on"
        yield race(case, partial(winnow, pairs), "River's perceptron", partial(river_perceptron, pairs), rounds=3)
    pairs = stream(50)
    starts = np.cumsum([0, *(len(vector) for vector, _ in pairs)])
    active = np.concatenate([list(vector) for vector, _ in pairs])
    table = sparse.csr_array((np.ones(len(active)), active, starts), (EXAMPLES, FEATURES))
    labels = np.array([label for _, label in pairs])
    yield race(
        "Winnow, the same with 50 on, by learn_many",
        lambda: SparseWinnow(FEATURES).learn_many(table, labels),
        "River's perceptron",
        partial(river_perceptron, pairs),
        rounds=3,
    )
    tenfold = stream(50, 10 * EXAMPLES, 10 * FEATURES)
    yield growth("Winnow, 10x the vectors and features", partial(winnow, pairs), partial(winnow, tenfold, 10**6), 10)


def halving(concepts: tg.ConceptClass, episodes: int = 20) -> list[bool]:
    """Each episode predicts 32 instances, of which about half come while there is still a vote to take."""
    learner, predictions = tg.make_agent("halving", concepts), []
    for target in range(episodes):
        learner.reset(concepts)
        for instance, label in enumerate(concepts.labels(target)[:32].tolist()):
            predictions.append(learner.predict(instance))
            learner.learn(instance, label)
    return predictions


def numpy_halving(matrix: np.ndarray, episodes: int = 20) -> list[bool]:
    predictions = []
    for target in range(episodes):
        alive = np.ones(len(matrix), bool)
        for instance, label in enumerate(matrix[target, :32].tolist()):
            predictions.append(2 * matrix[alive, instance].sum() > alive.sum())
            alive &= matrix[:, instance] == label
    return predictions


def splitting(concepts: tg.ConceptClass) -> list[int]:
    learner, asked = tg.make_agent("splitting", concepts), []
    while (instance := learner.query()) is not None:
        asked.append(instance)
        learner.learn(instance, concepts.label(0, instance))
    return asked


def numpy_splitting(matrix: np.ndarray) -> list[int]:
    """Distances and edge counts as float32 matrix products, which is the quickest direct way."""
    alive, scale, asked = matrix.astype(np.float32), matrix.shape[1] / 2, []
    while len(alive) > 1:
        signs = 2 * alive - 1
        agreement = signs @ signs.T
        while not (far := agreement < matrix.shape[1] - 2 * scale).any():
            scale /= 2
        edges = far.astype(np.float32)
        with_yes = edges @ alive
        with_no = edges.sum(axis=1, keepdims=True) - with_yes
        kept = [(side * votes).sum(axis=0, dtype=float) for side, votes in ((alive, with_yes), (1 - alive, with_no))]
        asked.append(int(np.maximum(*kept).argmin()))
        alive = alive[alive[:, asked[-1]] == matrix[0, asked[-1]]]
    return asked


def growth(case: str, small: Callable[[], object], large: Callable[[], object], job: int) -> Row:
    """A ratio of 1 or more means that time grew no faster than the job."""
    small_time, large_time = best_times(small, large, rounds=5)
    return Row(
        case, duration(large_time), f"{job}x the small job", duration(job * small_time), job * small_time / large_time
    )


def measure() -> Iterator[Row]:
    yield from winnow_rows()
    small, large = (families.random_table(rows, INSTANCES, seed=0) for rows in (HYPOTHESES, 10 * HYPOTHESES))
    sphere = families.separators(5, INSTANCES, HYPOTHESES)
    for name, ours, theirs, job in (
        ("halving", halving, numpy_halving, 10),
        ("splitting", splitting, numpy_splitting, 100),
    ):
        for kind, concepts in (("random", small), ("separators", sphere)):
            matrix = concepts.matrix[concepts.distinct]
            assert ours(concepts) == theirs(matrix)
            case = f"{name}, {kind} {HYPOTHESES:,} x {INSTANCES}"
            yield race(case, partial(ours, concepts), "direct NumPy", partial(theirs, matrix), rounds=3)
        yield growth(f"{name}, 10x the hypotheses", partial(ours, small), partial(ours, large), job)


if __name__ == "__main__":
    show(measure())
