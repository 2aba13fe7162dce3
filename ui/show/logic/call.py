"""Be the friend: one phone call, played through the Teach environment."""

from typing import NamedTuple

from teachgym.agent import action_of
from teachgym.concepts import Example
from teachgym.envs.teach import TeachEnv
from teachgym.scenario import Scenario
from teachgym.solver import solve
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.lessons import PATIENCE, Lessons, cost
from teachgym.ui.show.logic.reel import CALL_SECONDS
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.logic.wording import error_of


class Hint(NamedTuple):
    example: Example | None
    text: str


class Marks(NamedTuple):
    stars: int
    headline: str
    text: str


class Call:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self._env = scenario, TeachEnv(scenario)
        self.seconds = float(CALL_SECONDS)
        self.hinted = False
        self._replay([])

    def _replay(self, examples: list[Example]) -> None:
        observation, _ = self._env.reset(seed=0)
        for example in examples:
            observation, *_ = self._env.step(action_of(*example))
        self.turns_left, self._lies_left = int(observation["turns_left"]), int(observation["lies_left"])
        self._legal = self._env.action_masks()
        self.snapshot = Snapshot(self.scenario, self._env.episode)
        self.snapshot.prepare()
        #: (instances, 2): how many concepts each statement would leave.
        self.would_leave = self.snapshot.left.counts()
        self._preview: tuple[Example, Snapshot] | None = None

    def may_say(self, example: Example) -> bool:
        return bool(self._legal[action_of(*example)]) and example[0] not in self.snapshot.shown

    def say(self, example: Example) -> None:
        self._replay([*self.snapshot.episode.examples, example])

    def undo(self) -> None:
        self._replay(self.snapshot.episode.examples[:-1])

    def preview(self, example: Example) -> Snapshot:
        if self._preview is None or self._preview[0] != example:
            self._preview = example, Snapshot.teaching(self.scenario, [*self.snapshot.episode.examples, example])
        return self._preview[1]

    def hint(self, lessons: Lessons) -> Hint:
        """The solver's next move from here. It may take a while."""
        snapshot = self.snapshot
        assert snapshot.target is not None
        shown = snapshot.episode.examples
        rest = solve(snapshot.concepts, snapshot.target, self.turns_left, self._lies_left, PATIENCE, shown)
        reach = Snapshot.teaching(self.scenario, [*shown, *rest.examples])
        if shown and cost(reach) > cost(lessons.best):
            stuck = f"the best {'you can reach' if rest.optimal else 'found'} is error {error_of(reach)}"
            return Hint(None, f"Undo: from here {stuck}, and another call reaches {error_of(lessons.best)}.")
        if not rest.examples:
            return Hint(
                None, f"Hang up: nothing more {'can lower' if rest.optimal else 'was found to lower'} the error."
            )
        move = reach.moves[len(shown)]
        warning = " Yes, that is a lie." if reach.is_lie(move) else ""
        outcome = "It begins a call with" if len(rest.examples) > 1 else "It leaves"
        text = f"Say “{wording.statement(self.scenario, move)}”.{warning} {outcome} error {error_of(reach)}."
        return Hint(rest.examples[0], text)

    def marks(self, lessons: Lessons) -> Marks:
        mine, best, honest = cost(self.snapshot), cost(lessons.best), cost(lessons.honest)
        silence = cost(Snapshot.teaching(self.scenario))
        goal = f"The {lessons.adjective} call has error {error_of(lessons.best)}"
        if mine <= best:
            praise = "No call does better." if lessons.proven else "The solver found no better call in its time."
            if lessons.lie_pays and lessons.proven:
                praise += f" It took a lie: the best honest call has error {error_of(lessons.honest)}."
            if self.hinted:
                return Marks(2, "Well done", f"{praise} Do it without a hint for the third star.")
            return Marks(3, "Full marks", praise)
        if mine <= honest:
            headline, found = "Close" if self.snapshot.lies else "Too honest", "" if lessons.proven else "found "
            return Marks(
                1 + (mine < silence), headline, f"No honest call {found}does better. {goal}, and it is not all true."
            )
        if mine < silence:
            return Marks(1, "It helped", f"You lowered the worst error to {error_of(self.snapshot)}. {goal}.")
        return Marks(
            0, "No help", f"A guess as bad as the worst is still standing, so silence would do as well. {goal}."
        )
