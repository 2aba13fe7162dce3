"""Active learning: when asking beats watching, and why."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.families import arcs, separators, singletons, thresholds
from teachgym.measures import rho_splits, splittability_profile
from teachgym.play.match import Match
from teachgym.registry import AgentSpec
from teachgym.ui.plots import BLUE, GREEN, RED, Chart, Panel, Series
from teachgym.ui.reproduce.results import Result, always, equal, growth, random_classes, within

_LEARNERS = [("passive", "passive", RED), ("cal", "CAL", GREEN), ("splitting", "splitting", BLUE)]
_EPISODES = 40
_MOST_LABELS = 2000


def results() -> Iterator[Result | Chart]:
    yield from _questions()
    line, circle = thresholds(1024), arcs(64)
    match = _match(line, "splitting")
    episodes = [match.play(target=target) for target in range(len(line))]
    yield always("Splitting identifies each of 1,025 thresholds", (episode.error == 0 for episode in episodes))
    yield within(
        "The most labels that it takes for any of them", max(len(episode.moves) for episode in episodes), most=12
    )
    empty = _match(circle, "splitting").play(target="empty")
    yield equal("Splitting's labels for the empty target among the arcs of 64 points", len(empty.moves), 64)
    yield from _star()
    yield from _sphere_splittability()
    yield from _label_complexity()


def _match(concepts: ConceptClass, learner: str, **parameters: float) -> Match:
    return Match(concepts=concepts, learner=AgentSpec(learner, parameters), game="query", k=_MOST_LABELS)


def _label_complexity() -> Iterator[Result | Chart]:
    # Each epsilon stays well above the spacing of the points, where any finite class becomes easy.
    line = _labels(thresholds(1024), None, [4, 8, 16, 32, 64])
    circle = _labels(arcs(96), "empty", [2, 4, 8, 12])
    sphere = _labels(separators(3, 512, 2000), None, [2, 4, 8, 16])
    for where, labels in (("Line", line["passive"]), *(("Circle", labels) for labels in circle.values())):
        claim = f"{where}: {labels.label} needs about 1/epsilon labels (the power)"
        yield within(claim, growth(labels.x, labels.y), 0.75, 1.35, estimate=True)
    for where, labels, least, most in (("Line", line["splitting"], 0.8, 1.2), ("Sphere", sphere["splitting"], 1, 3)):
        claim = f"{where}: splitting's further labels for each halving of epsilon"
        yield within(claim, float(np.polyfit(np.log2(labels.x), labels.y, 1)[0]), least, most, estimate=True)
    places = {"Thresholds on a line": line, "Arcs on a circle, empty target": circle, "Separators on a sphere": sphere}
    yield Chart(
        "active",
        "Labels until all consistent concepts lie within ε of each other",
        f"Estimates: the mean of {_EPISODES} episodes. The line has 1,024 points and the circle 96. "
        "The sphere has 512 random points and 2,000 random separators, in three dimensions.",
        [Panel(title, "1/ε", "labels", list(labels.values())) for title, labels in places.items()],
    )


def _labels(concepts: ConceptClass, target: str | None, inverses: list[int]) -> dict[str, Series]:
    """Each learner's mean number of labels against 1/epsilon."""

    def mean(learner: str, epsilon: float) -> float:
        match = _match(concepts, learner, epsilon=epsilon)
        return float(np.mean([len(match.play(seed, target).moves) for seed in range(_EPISODES)]))

    return {
        name: Series(label, inverses, [mean(name, 1 / inverse) for inverse in inverses], colour)
        for name, label, colour in _LEARNERS
    }


def _turns(concepts: ConceptClass, learner: str) -> Iterator[tuple[VersionSpace, int]]:
    """The version space before each question, and the question, over a few episodes."""
    match = _match(concepts, learner)
    for seed in range(3):
        episode = match.play(seed)
        for turn, move in enumerate(episode.moves):
            yield VersionSpace(concepts, episode.examples[:turn]), move.instance


def _questions() -> Iterator[Result]:
    def cuts_most(left: VersionSpace, instance: int) -> bool:
        matrix, pairs = left.concepts.matrix, list(itertools.combinations(left.rows().tolist(), 2))
        by_scale = ([(a, b) for a, b in pairs if np.mean(matrix[a] != matrix[b]) > 0.5**i] for i in itertools.count(1))
        rho = rho_splits(left.concepts, next(filter(None, by_scale)) if pairs else [])
        return bool(pairs) and bool(rho[instance] == rho.max())

    def smaller_sides(learner: str) -> Iterator[tuple[NDArray[np.int64], int]]:
        return ((left.counts().min(axis=1), x) for concepts in classes for left, x in _turns(concepts, learner))

    classes = random_classes(8)
    yield always(
        "Splitting asks what cuts the most edges, at the largest scale that has any",
        (cuts_most(*turn) for concepts in classes for turn in _turns(concepts, "splitting")),
    )
    yield always(
        "Binary search asks the most even split",
        (sides[x] == sides.max() for sides, x in smaller_sides("binary-search")),
    )
    yield always("CAL asks only where the version space disagrees", (sides[x] > 0 for sides, x in smaller_sides("cal")))


def _star() -> Iterator[Result]:
    sizes = [2, 4, 8, 16]
    best = [float(rho_splits(singletons(n, empty=True), [(n, rival) for rival in range(n)]).max()) for n in sizes]
    yield equal("A star of N = 2, 4, 8, 16 edges: the best rho of any instance", best, [1 / n for n in sizes])
    (all_edges,) = splittability_profile(singletons(16, empty=True), [1 / 32])
    yield equal(
        "N = 16, rho 0.1: tau's upper bound from all edges, though the star makes it 0",
        all_edges.tau_upper_bound(0.1),
        1,
    )


def _sphere_splittability() -> Iterator[Result]:
    for dimensions in (2, 3, 10, 30):
        rng = np.random.default_rng(dimensions)
        points = rng.standard_normal((8000, dimensions))
        least = min(
            _weight_that_splits(points, edges) / epsilon
            for epsilon in (1 / 8, 1 / 32)
            for edges in _short_edge_sets(rng, dimensions, epsilon)
        )
        claim = f"Sphere in {dimensions} dimensions: the least tau/epsilon at rho 1/4, over sampled edge sets"
        yield within(claim, least, least=0.5, estimate=True)


def _short_edge_sets(rng: np.random.Generator, dimensions: int, epsilon: float) -> Iterator[NDArray[np.float64]]:
    """(edges, 2, dimensions): pairs of normals just over epsilon apart, which are the hardest to split."""

    def turned(normals: NDArray[np.float64], angle: float) -> NDArray[np.float64]:
        aside = rng.standard_normal(normals.shape)
        aside -= normals * (aside * normals).sum(axis=1, keepdims=True)
        aside /= np.linalg.norm(aside, axis=1, keepdims=True)
        return math.cos(angle) * normals + math.sin(angle) * aside

    angle = 1.05 * math.pi * epsilon
    for size, spread in itertools.product((1, 8, 40), (0, 1, 4)):  # a spread of 0 is a star
        centres = turned(np.tile(np.eye(dimensions)[0], (size, 1)), spread * angle)
        yield np.stack([centres, turned(centres, angle)], axis=1)


def _weight_that_splits(points: NDArray[np.float64], edges: NDArray[np.float64]) -> float:
    concepts = ConceptClass(np.concatenate(edges) @ points.T > 0)
    pairs = [(row, row + 1) for row in range(0, len(concepts), 2)]
    return float(np.mean(rho_splits(concepts, pairs) >= 1 / 4))
