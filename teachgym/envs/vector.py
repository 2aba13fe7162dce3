"""Many Teach-v0 environments in one compiled call."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from teachgym.concepts import Target
from teachgym.concepts.allowed import Allowed
from teachgym.envs.arguments import MAX_LOOPED_ENVS, autoreset, check_memory, new_batch, reset_starts, teach_setting
from teachgym.envs.base import Info, Observation
from teachgym.envs.learners import is_hidden, model_in, seat_for
from teachgym.envs.teach import TeachEnv
from teachgym.envs.views import Views, observation_space, view_names, view_of
from teachgym.errors import InputError, whole_number
from teachgym.models import Model
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, Seat
from teachgym.rules.batch import RESTART, WAIT, Batch, Report, Starts, all_actions, outside_space
from teachgym.rules.generated_batch import TaskGenerator
from teachgym.rules.model_batch import ModelBatch
from teachgym.scenario.setting import Source, turns

MAX_ENVS = 2**20
_DISABLED, _SAME_STEP = AutoresetMode.DISABLED, AutoresetMode.SAME_STEP  # an enum is slow to look in

Flags = NDArray[np.bool_]


def make_teach_vector(
    num_envs: int = 1,
    scenario: Source | None = None,
    *,
    concepts: Any = None,
    k: int | None = None,
    target: Target | None = None,
    max_lies: int | None = None,
    allowed: Allowed = None,
    learner: AgentLike = WORST_CASE,
    reward: str = "sparse",
    tasks: TaskGenerator | None = None,
    views: Views = (),
    render_mode: str | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
) -> VectorEnv[Any, Any, Any]:
    """What `gymnasium.make_vec` calls. Renderers, and learners with no model, are Python objects and get a loop."""
    chosen, views = teach_setting(scenario, concepts, k, target, max_lies, allowed, tasks), view_names(views)
    mode, seat = autoreset(autoreset_mode), seat_for(learner, chosen, views)
    model = None if seat is None else model_in(seat, tasks is not None)
    native = (seat is None or model is not None) and render_mode is None
    num_envs = whole_number("num_envs", num_envs, 1, MAX_ENVS if native else MAX_LOOPED_ENVS)
    learner_bytes = (4 * turns(chosen) if seat else 0) + (8 * model.size if model else 0)
    check_memory(chosen, num_envs, views, tasks is not None, learner_bytes)
    if native:
        return TeachVectorEnv(new_batch(chosen, tasks, num_envs, reward, views, seat), seat, model, tasks, views, mode)
    shared: dict[str, Any] = {"learner": learner, "reward": reward, "views": views, "render_mode": render_mode}
    make_one = partial(TeachEnv, chosen if tasks is None else None, max_lies=max_lies, tasks=tasks, **shared)
    return SyncVectorEnv([make_one] * num_envs, autoreset_mode=mode)


class TeachVectorEnv(VectorEnv[Any, Any, Any]):
    """Step for step what `SyncVectorEnv` makes of Teach-v0.

    With `tasks`, `concepts` is only a sample of their shape: the `table` view has each environment's own class.
    """

    def __init__(
        self,
        batch: Batch,
        seat: Seat | None,
        model: Model | None,
        tasks: TaskGenerator | None,
        views: tuple[str, ...],
        autoreset_mode: AutoresetMode,
    ) -> None:
        self.batch, self.seat, self.tasks, self.views = batch, seat, tasks, views
        self.learner_spec = AgentSpec(WORST_CASE) if seat is None else seat.spec
        self._learners, self._hidden = model and ModelBatch(model, batch), is_hidden(seat)
        self.num_envs, self.scenario, self.concepts = batch.size, batch.scenario, batch.concepts
        self._stop = 2 * self.concepts.n_instances
        self.autoreset_mode = autoreset_mode
        self.metadata = {"autoreset_mode": autoreset_mode, "render_modes": []}
        self.single_action_space = spaces.Discrete(self._stop + 1)
        self.single_observation_space = observation_space(self.concepts, batch.k, views)
        self.action_space = batch_space(self.single_action_space, batch.size)
        self.observation_space = batch_space(self.single_observation_space, batch.size)
        batch.seed(slice(None), np.random.default_rng())
        self._started = False

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        starts, chosen = reset_starts(self.batch, options), self._reset_mask(options)
        if seed is not None:
            self._seed(seed, chosen)
        self._started = True
        report = self._advance(np.where(chosen, RESTART, WAIT), starts)
        return self._observation(report), self._info(report, chosen)

    def step(self, actions: Any) -> tuple[Observation, NDArray[np.float64], Flags, Flags, Info]:
        commands = self._accept(actions)
        mode = self.autoreset_mode
        if not self._started or (mode is _DISABLED and self.batch.games.status["over"].any()):
            raise ResetNeeded("an environment has no episode under way: call reset()")
        report = self._advance(commands, self.batch.starts)
        rewards, over = report.scores[0], report.flags[0]
        if mode is _SAME_STEP and over.any():
            final = self._final(report, over)
            report = self._advance(np.where(over, RESTART, WAIT), self.batch.starts)
            info = self._info(report) | final
        else:
            info = self._info(report)
        return self._observation(report), rewards, over, np.zeros(self.num_envs, bool), info

    def action_masks(self) -> Flags:
        """(environments, actions): which actions do not forfeit."""
        self._require_start()
        cells = self._advance(np.full(self.num_envs, WAIT), self.batch.starts).cells
        return cells[self.batch.planes[2]].reshape(self.num_envs, -1).view(bool)

    def call(self, name: str) -> tuple[Any, ...]:
        """As in Gymnasium's own vector environments: an attribute of each environment, or a method's result."""
        if name == "action_masks":
            return tuple(self.action_masks())
        own_class = name in ("scenario", "concepts") and self.tasks is not None
        if own_class or name in ("target", "turns_left", "lies_left"):
            self._require_start()
            return tuple(self._own(name))
        shared: Info = {"k": self.batch.k, "tasks": self.tasks, "views": self.views, "render_mode": None}
        shared |= {"observation_space": self.single_observation_space, "action_space": self.single_action_space}
        shared |= {"concepts": self.concepts, "scenario": self.scenario, "learner_spec": self.learner_spec}
        if name not in shared:
            raise AttributeError(f'these environments have no {name!r} of their own: pass vectorization_mode="sync"')
        return (shared[name],) * self.num_envs

    get_attr = call

    def _own(self, name: str) -> Iterable[Any]:
        if name == "target":
            return map(self.batch.target, range(self.num_envs))
        if name in ("turns_left", "lies_left"):
            return self.batch.games.status[name].tolist()  # type: ignore[no-any-return]
        scenarios = map(self.batch.scenario_of, range(self.num_envs))
        return scenarios if name == "scenario" else (scenario.concepts for scenario in scenarios)

    def _require_start(self) -> None:
        if not self._started:
            raise ResetNeeded("no episode has begun: call reset()")

    def _accept(self, actions: Any) -> NDArray[np.int64]:
        given = np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise InputError(f"actions must be {self.num_envs} whole numbers, not {given.dtype} {given.shape}")
        commands = np.ascontiguousarray(given, np.int64)
        if not all_actions(commands, self._stop):
            raise outside_space(given[(commands < 0) | (commands > self._stop)][0], self._stop)
        return commands

    def _advance(self, commands: NDArray[np.int64], starts: Starts) -> Report:
        report = self.batch.new_report()
        self.batch.advance(commands, starts, report)
        if self._learners:
            self._learners.follow(commands, report)
        return report

    def _reset_mask(self, options: dict[str, Any] | None) -> Flags:
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise InputError(f"reset_mask must be {self.num_envs} bools, not {chosen.dtype} {chosen.shape}")
        if not self._started and not chosen.all():
            raise ResetNeeded("the first reset() must reset every environment")
        return chosen

    def _seed(self, seed: int | Sequence[int | None], chosen: Flags) -> None:
        if not isinstance(seed, Sequence | np.ndarray):
            super().reset(seed=whole_number("seed", seed))
            seed = range(int(seed), int(seed) + self.num_envs)
        if len(seed) != self.num_envs:
            raise InputError(f"{len(seed)} seeds were given for {self.num_envs} environments")
        for index, own_seed in enumerate(seed):
            if own_seed is not None and chosen[index]:
                self.batch.seed(slice(index, index + 1), seeding.np_random(whole_number("seed", own_seed))[0])

    def _observation(self, report: Report) -> Observation:
        target, shown, mask = self.batch.planes
        observation = {
            "action_mask": report.cells[mask].reshape(self.num_envs, -1),
            "lies_left": report.counts[1],
            "shown": report.cells[shown].reshape(self.num_envs, -1),
            "target": report.cells[target].reshape(self.num_envs, -1),
            "turns_left": report.counts[0],
        }
        for name in self.views:
            observation[name] = view_of(name, self.batch.tables, self.batch.games)
        return observation

    def _info(self, report: Report, only: Flags | None = None) -> Info:
        """Gymnasium's vector info: an array a key, and beside it a mask of the environments that it speaks for."""
        error, lies, forfeit = report.scores[1], report.counts[2], report.flags[1]
        masks = np.empty((3, len(error)), bool)
        if only is None:
            masks.fill(True)
        else:
            masks[:] = only
            error, lies, forfeit = error * only, lies * only, forfeit & only
        info = {"lies": lies, "_lies": masks[1], "forfeit": forfeit, "_forfeit": masks[2]}
        if self._hidden:
            masks[0] &= report.flags[0]
            if not masks[0].any():
                return info
            error = error * masks[0]
        info["error"], info["_error"] = error, masks[0]
        return info

    def _final(self, report: Report, over: Flags) -> Info:
        """The last observations and infos of the episodes that have just ended."""
        observations, ended = np.empty(self.num_envs, object), np.flatnonzero(over)  # filled with None
        observations[ended] = np.fromiter(unbatched(self._observation(report), ended), object)
        return {
            "final_obs": observations,
            "_final_obs": over.copy(),
            "final_info": self._info(report, over),
            "_final_info": over.copy(),
        }


def unbatched(observation: Observation, which: NDArray[np.intp]) -> list[Observation]:
    """Some environments' observations, each as a single environment gives it."""
    singles: list[Observation] = [{} for _ in range(len(which))]
    for key, values in observation.items():
        rows = values[which].tolist() if values.ndim == 1 else values[which]
        for single, row in zip(singles, rows, strict=True):
            single[key] = row
    return singles
