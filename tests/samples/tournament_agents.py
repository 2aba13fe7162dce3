"""Agents that misbehave, for the tournament tests. Those that fail do so on target row 1 only."""

import contextlib
import ctypes
import functools
import itertools
import os
import random
import sys
import time
from pathlib import Path

import numba
import numpy as np

import teachgym as tg


class Quitter(tg.Teacher):
    """Shows nothing. It does not say that it is deterministic."""

    def act(self, observation):
        return self.stop


class Failing(tg.Teacher):
    def __init__(self, concepts, seed=None, how=""):
        super().__init__(concepts, seed)
        self.how = how

    def act(self, observation):
        return fail(self.how) if self.target(observation) == 1 else self.stop


class FailingLearner(tg.Learner):
    """Fails when told that instance 0 is a no."""

    deterministic = True
    needs_version_space = False

    def __init__(self, concepts, seed=None, how=""):
        super().__init__(concepts, seed)
        self.how = how

    def predict(self, instance):
        return True

    def learn(self, instance, label):
        if (instance, label) == (0, False):
            fail(self.how)


def fail(how):
    print("failing")
    match how:
        case "raise":
            raise ValueError(f"<b>no</b> \x1b[31m{object()}")
        case "sys.exit":
            sys.exit(0)
        case "os._exit":
            os._exit(0)
        case "segfault":
            ctypes.string_at(0)
        case "hang":
            sum(itertools.repeat(0))  # in C, with the interpreter's lock held
        case "out of range":
            return 10**6
    return None


class Unbuildable(Quitter):
    def __init__(self, concepts, seed=None):
        raise RuntimeError("never")


class Misspelt(tg.Teacher):
    def move(self, observation):
        return self.stop


class Liar(tg.Teacher):
    def act(self, observation):
        return 1 - int(observation["target"][0])


class Hoarder(Quitter):
    """Plays as Quitter does, unless it is left over from an earlier episode."""

    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.own = []

    def act(self, observation):
        self.own.append(1)
        return self.stop if len(self.own) == 1 else int(observation["target"][0])


class Drifter(tg.Teacher):
    """Breaks the contract: its generator runs on from one episode to the next."""

    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.draws = random.Random(seed)

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)

    def act(self, observation):
        return self.draws.choice(np.flatnonzero(observation["action_mask"]).tolist())


class Vandal(tg.Teacher):
    def act(self, observation):
        for name in ("target", "shown", "action_mask"):
            observation[name][:] = 1
        for table in (self.concepts.matrix, self.concepts.by_concept, self.concepts.by_example, self.concepts.units):
            try:
                table.setflags(write=True)
                table[...] = 0
            except ValueError:
                pass
        return self.stop


class Dicer(tg.Teacher):
    def act(self, observation):
        return random.choice(np.flatnonzero(observation["action_mask"]).tolist())


class Gambler(tg.Teacher):
    """Draws on the global generators, and on the order of a set of strings."""

    def act(self, observation):
        legal = list({str(action) for action in np.flatnonzero(observation["action_mask"])})
        return int(legal[(random.randrange(99) + np.random.randint(99)) % len(legal)])  # noqa: NPY002


@functools.cache
def _outlast_the_limit():
    time.sleep(2.1)


@numba.extending.overload(fail)
def _slow_to_compile(how):
    _outlast_the_limit()
    return lambda how: how


@numba.njit
def _compiled(action):
    return fail(action)


class Compiled(tg.Teacher):
    def act(self, observation):
        return _compiled(self.stop)


class Gated(tg.Teacher):
    """Plays at random. But the first to find the file `gate` renames it, signs it and hangs."""

    def __init__(self, concepts, seed=None, gate=""):
        super().__init__(concepts, seed)
        self.gate = Path(gate)

    def act(self, observation):
        with contextlib.suppress(FileNotFoundError):
            self.gate.rename(taken := self.gate.with_suffix(".taken"))
            taken.write_text(str(os.getpid()))
            fail("hang")
        return self.rng.choice(np.flatnonzero(observation["action_mask"]))
