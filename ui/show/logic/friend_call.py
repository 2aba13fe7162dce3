"""Be the friend: one phone call, played through the Teach environment."""

from collections.abc import Sequence
from typing import NamedTuple

from teachgym.agent import action_of
from teachgym.concepts import Example
from teachgym.envs.teach import TeachEnv
from teachgym.scenario import Scenario
from teachgym.solver import solve
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.lessons import PATIENCE, Lessons, cost
from teachgym.ui.show.logic.slides import CALL_SECONDS
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.logic.wording import error_of, sentences


class Hint(NamedTuple):
    example: Example | None
    text: str


class Grade(NamedTuple):
    stars: int
    headline: str
    text: str


class FriendCall:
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
        shown = self.snapshot.episode.examples
        rest, proven = self._best_rest(lessons)
        reach = Snapshot.teaching(self.scenario, [*shown, *rest])
        doubt = "" if proven else "_unproven"
        if cost(reach) > cost(lessons.best):
            return Hint(None, phrase(f"hint.undo{doubt}", error=error_of(reach), best=error_of(lessons.best)))
        if not rest:
            return Hint(None, phrase(f"hint.hang_up{doubt}"))
        move = reach.moves[len(shown)]
        statement = wording.statement(self.scenario, move)
        advice = phrase("hint.lie" if reach.is_lie(move) else "hint.truth", statement=statement)
        outcome = phrase("hint.begins" if len(rest) > 1 else "hint.leaves", error=error_of(reach))
        return Hint(rest[0], sentences(advice, outcome))

    def _best_rest(self, lessons: Lessons) -> tuple[Sequence[Example], bool]:
        """The best way to finish the call, and whether that is proven."""
        snapshot, best = self.snapshot, lessons.best.episode.examples
        shown = snapshot.episode.examples
        if set(shown) <= set(best):
            return [example for example in best if example not in shown], lessons.proven
        assert snapshot.target is not None
        concepts, target, allowed = snapshot.concepts, snapshot.target, self.scenario.allowed
        rest = solve(concepts, target, self.turns_left, self._lies_left, PATIENCE, shown, allowed=allowed)
        return rest.examples, rest.optimal

    def grade(self, lessons: Lessons) -> Grade:
        mine, best, honest = cost(self.snapshot), cost(lessons.best), cost(lessons.honest)
        helped, doubt = mine < self.snapshot.silent_error, "" if lessons.proven else "_unproven"
        goal = phrase(f"marks.goal{doubt}", error=error_of(lessons.best))
        if mine <= best:
            praise = phrase("scenes.proven" if lessons.proven else "marks.unproven")
            if lessons.lie_pays and lessons.proven:
                praise = sentences(praise, phrase("marks.took_a_lie", error=error_of(lessons.honest)))
            if self.hinted:
                return Grade(2, phrase("marks.hinted"), sentences(praise, phrase("marks.third_star")))
            return Grade(3, phrase("marks.full"), praise)
        if mine <= honest:
            text = sentences(phrase(f"marks.honest{doubt}"), goal, phrase("marks.not_all_true"))
            return Grade(1 + helped, phrase("marks.close" if self.snapshot.lies else "marks.too_honest"), text)
        if helped:
            lowered = phrase("marks.lowered", error=error_of(self.snapshot))
            return Grade(1, phrase("marks.helped"), sentences(lowered, goal))
        return Grade(0, phrase("marks.no_help"), sentences(phrase("marks.silence"), goal))
