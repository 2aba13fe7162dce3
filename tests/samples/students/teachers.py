"""Teachers as students write them. Those from ModuleGenerator to RoundRobin break the contract."""

import functools
import itertools
import random
import time
from dataclasses import dataclass

import numpy as np

import teachgym as tg
from teachgym.agents.greedy import Greedy
from teachgym.agents.pac import Pac

DRAWS = np.random.default_rng()


def true_example(observation, instance):
    return 2 * int(instance) + int(observation["target"][instance])


class SlowCoin(tg.Teacher):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        time.sleep(0.001)
        self.heads = random.Random(seed).random() < 0.5

    def act(self, observation):
        return 0 if self.heads and observation["action_mask"][0] else self.stop


class Exploring(Greedy):
    def act(self, observation):
        explores = self.rng.random() < 0.3
        return int(self.rng.choice(observation["action_mask"].nonzero()[0])) if explores else super().act(observation)


class Shuffled(tg.Teacher):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.order = iter(self.rng.permutation(concepts.n_instances))

    def act(self, observation):
        return true_example(observation, next(self.order))


class OwnGenerator(tg.Teacher):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.rng = random.Random(seed)

    def act(self, observation):
        return true_example(observation, self.rng.randrange(self.concepts.n_instances))


class DrawsTwice(tg.Teacher):
    """Its second draw must not repeat the first."""

    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.first = self.rng.integers(concepts.n_instances)

    def act(self, observation):
        return true_example(observation, abs(self.first - self.rng.integers(self.concepts.n_instances)))


class Planner(tg.Teacher):
    """Keeps its plan in a generator."""

    deterministic = True

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.plan = (instance for instance in reversed(range(concepts.n_instances)))

    def act(self, observation):
        return true_example(observation, next(self.plan))


@functools.cache
def best_lesson(concepts, target, k):
    return tg.solve(concepts, target, k, max_lies=0).examples


class Cached(tg.Teacher):
    deterministic = True

    def act(self, observation):
        if not hasattr(self, "lesson"):
            self.lesson = list(best_lesson(self.concepts, self.target(observation), int(observation["turns_left"])))
        return true_example(observation, self.lesson.pop()[0]) if self.lesson else self.stop


@dataclass
class Plain:
    """No base class and no reset."""

    concepts: tg.ConceptClass
    seed: int = 0
    turn: int = 0

    def act(self, observation):
        self.turn += 1
        return true_example(observation, (self.seed + self.turn) % self.concepts.n_instances)


class Shy(Pac):
    def act(self, observation):
        return self.stop if self.rng.random() < 0.4 else super().act(observation)


class Delegating(tg.Teacher):
    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.inner = tg.make_agent("random", concepts, seed)

    def act(self, observation):
        return self.inner.act(observation)


class ModuleGenerator(tg.Teacher):
    def act(self, observation):
        return true_example(observation, DRAWS.integers(self.concepts.n_instances))


class SeededOnce(tg.Teacher):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.draws = np.random.default_rng(seed)

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)

    def act(self, observation):
        return true_example(observation, self.draws.integers(self.concepts.n_instances))


class RoundRobin(tg.Teacher):
    deterministic = True
    turns = itertools.count()

    def act(self, observation):
        return true_example(observation, next(self.turns) % self.concepts.n_instances)


class Boastful(Shy):
    """Reproducible, but not what it declares."""

    deterministic = True


class RarelySilent(tg.Teacher):
    def act(self, observation):
        return self.stop if self.rng.random() < 0.02 else 0
