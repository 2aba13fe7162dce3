"""Teach-v0 in words, for language models. It calls no model."""

import json
import string
from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.utils import RecordConstructorArgs

from teachgym.concepts import ConceptClass
from teachgym.envs.base import Info
from teachgym.envs.teach import teach_env
from teachgym.errors import InputError, whole_number
from teachgym.registry import WORST_CASE
from teachgym.text.replies import MoveReader, UnreadableReplyError

MAX_CELLS, MAX_INSTANCES, MAX_TURNS = 100_000, 1000, 1000
_LONGEST_NAME, _LONGEST_REPLY = 60, 2**20

_RULES = """\
You are the teacher in a teaching game. Each row of the table below is a concept: it labels every instance yes (1) \
or no (0). You know the target concept, and the learner does not.
Each turn you show one example: an instance and a label. {learner}
The error of its answer is the {measure} on which it disagrees with the target. Make that error as small as you can.
An example may be a lie, with the label that the target does not give. You lose outright if you tell more lies than \
you have left{consistency}."""
_WORST_CASE = "At the end the learner answers with the worst concept that agrees with all your examples."
_HOW_TO_MOVE = 'End your reply with one line: "Move: <instance>: yes", "Move: <instance>: no" or "Move: stop".'


class TextTeach(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Observations are prompts, each complete in itself, and actions are replies. Rewards are the game's own.

    A reply that holds no clear move spends no turn: the prompt comes back with the reason. After `retries` of those
    in a row, the next one counts as stopping. `info["action"]` is the action played, or None.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], retries: int = 2) -> None:
        RecordConstructorArgs.__init__(self, retries=retries)
        super().__init__(env)
        self._game, self._retries = teach_env(env), whole_number("retries", retries)
        concepts, k = self._game.concepts, self._game.k
        if concepts.n_concepts * concepts.n_instances > MAX_CELLS or concepts.n_instances > MAX_INSTANCES:
            raise InputError(f"{concepts} is past a prompt's limit: {MAX_CELLS:,} cells, {MAX_INSTANCES:,} instances")
        whole_number("k in a text game", k, 0, MAX_TURNS)
        spellings = _spellings(concepts)
        self._names, self._reader = [names[0] for names in spellings], MoveReader(spellings)
        characters = frozenset(string.printable + "".join(self._names) + str(self._game.learner_spec))
        longest = 4000 + 2 * MAX_CELLS + 4 * _LONGEST_NAME * (concepts.n_instances + k)
        self.observation_space = spaces.Text(longest, charset=characters)
        self.action_space = spaces.Text(_LONGEST_REPLY, min_length=0, charset=characters)
        self._over = True

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, Info]:
        _, self._info = self.env.reset(seed=seed, options=options)
        self._opening, self._failures, self._over = self._describe_task(), 0, False
        return self._prompt(), dict(self._info)

    def step(self, action: str) -> tuple[str, SupportsFloat, bool, bool, Info]:
        if not isinstance(action, str):
            raise InputError(f"a reply must be text, not {action!r}")
        if self._over:
            raise ResetNeeded("no episode is under way: call reset()")
        try:
            move, readable = self._reader.read(action), True
        except UnreadableReplyError as reason:
            move, readable = 2 * self._game.concepts.n_instances, False
            if self._failures < self._retries:
                self._failures += 1
                prompt = self._prompt(f"Your last reply could not be read: {reason}.")
                return prompt, 0.0, False, False, self._info | {"action": None, "readable": False}
        _, reward, terminated, truncated, self._info = self.env.step(move)
        self._failures, self._over = 0, terminated or truncated
        return self._prompt(), reward, terminated, truncated, self._info | {"action": move, "readable": readable}

    def _describe_task(self) -> str:
        game, concepts = self._game, self._game.concepts
        seated = f"The learner runs the algorithm {game.learner_spec} on your examples, in order, and then answers."
        needs_version_space = getattr(game.learner, "needs_version_space", True)
        rules = _RULES.format(
            learner=_WORST_CASE if game.learner_spec.source == WORST_CASE else seated,
            measure="share of the instances" if concepts.uniform else "share of the instances' weight",
            consistency=", or if no concept agrees with all your examples" if needs_version_space else "",
        )
        lines = [rules, "", f"Instances, in the order of the columns: {json.dumps(self._names, ensure_ascii=False)}"]
        if not concepts.uniform:
            weights = concepts.units.tolist() if concepts.total_units <= 10**6 else concepts.weights.tolist()
            lines.append(f"Their weights: {weights}")
        target = _cells(concepts.labels(game.target))
        return "\n".join([*lines, "Concepts:", *map(_cells, concepts.labels(concepts.distinct)), f"Target: {target}"])

    def _prompt(self, *notes: str) -> str:
        game = self._game
        shown = [f"{self._names[instance]}: {'yes' if label else 'no'}" for instance, label in game.episode.examples]
        lines = [self._opening, "", f"Shown so far: {json.dumps(shown, ensure_ascii=False) if shown else 'nothing'}"]
        if self._over:
            return "\n".join([*lines, f"The game is over. The error is {self._info['error']:.4g}."])
        left = f"Turns left: {game.turns_left}. Lies left: {game.lies_left}."
        return "\n".join([*lines, left, *notes, _HOW_TO_MOVE])


def _cells(labels: Any) -> str:
    return " ".join(np.where(labels, "1", "0"))


def _spellings(concepts: ConceptClass) -> list[list[str]]:
    """The instances' own names if each can be read back from a move, and otherwise x0, x1 and so on."""
    names = list(concepts.instance_names)
    if names == [str(instance) for instance in range(len(names))]:
        return [[f"x{name}", name] for name in names]
    own = [[name] for name in names]
    plain = all(name.isprintable() and 0 < len(name) <= _LONGEST_NAME and not set(name) & set('"\\') for name in names)
    return own if plain and _reads_back(own) else [[f"x{instance}"] for instance in range(len(names))]


def _reads_back(spellings: list[list[str]]) -> bool:
    reader = MoveReader(spellings)
    replies = [f"Move: {names[0]}: {label}" for names in spellings for label in ("no", "yes")]
    try:
        return [reader.read(reply) for reply in [*replies, "Move: stop"]] == list(range(len(replies) + 1))
    except UnreadableReplyError:
        return False
