"""Teach-v0 in words, for language models. It calls no model."""

from typing import Any, SupportsFloat

import gymnasium
from gymnasium.error import ResetNeeded
from gymnasium.utils import RecordConstructorArgs

from teachgym.envs.base import Info
from teachgym.envs.teach import teach_env
from teachgym.errors import InputError, whole_number
from teachgym.text.markup import UnreadableReplyError
from teachgym.text.replies import Reader
from teachgym.text.spaces import AnyText
from teachgym.text.turns import LONGEST_PROMPT, TurnPrompts

NO_ACTION = -1


class TextTeach(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Observations are prompts, each complete in itself, and actions are replies. Rewards are the game's own.

    A reply that holds no clear move spends no turn: the prompt comes back with the reason. After `retries` of those
    in a row, the next one counts as stopping. `info` gains `readable`, and `action`: the action played, or -1.
    `learner_rule` says how a learner of your own answers.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], retries: int = 2, learner_rule: str | None = None) -> None:
        RecordConstructorArgs.__init__(self, retries=retries, learner_rule=learner_rule)
        super().__init__(env)
        if not isinstance(learner_rule, str | None):
            raise InputError(f"learner_rule must be text, not {learner_rule!r}")
        self._game, self._retries, self._learner_rule = teach_env(env), whole_number("retries", retries), learner_rule
        self._prompts = TurnPrompts(self._game, learner_rule)
        self._reader = Reader(self._prompts.names)
        self.observation_space, self.action_space = AnyText(LONGEST_PROMPT), AnyText(LONGEST_PROMPT)
        self._over = True

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, Info]:
        _, self._info = self.env.reset(seed=seed, options=options)
        if self._prompts.concepts is not self._game.concepts:  # a generated task, whose instances keep their names
            self._prompts = TurnPrompts(self._game, self._learner_rule)
        self._failures, self._over = 0, False
        # A vector environment fills a missing key with 0, which would pass for an unreadable reply.
        return self._prompts.turn(), self._info | {"action": NO_ACTION, "readable": True}

    def step(self, action: str) -> tuple[str, SupportsFloat, bool, bool, Info]:
        if not isinstance(action, str):
            raise InputError(f"a reply must be text, not {action!r}")
        if self._over:
            raise ResetNeeded("no episode is under way: call reset()")
        try:
            move, readable = self._reader.move(action), True
        except UnreadableReplyError as problem:
            move, readable = 2 * self._game.concepts.n_instances, False
            if self._failures < self._retries:
                self._failures += 1
                info = self._info | {"action": NO_ACTION, "readable": False}
                return self._prompts.turn(str(problem)), 0.0, False, False, info
        _, reward, terminated, truncated, self._info = self.env.step(move)
        self._failures, self._over = 0, terminated or truncated
        prompt = self._prompts.ending(self._info["error"]) if terminated else self._prompts.turn()
        return prompt, reward, terminated, truncated, self._info | {"action": move, "readable": readable}
