"""Who answers in Teach: the rules' own worst case, a compiled model, or an agent in Python."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Chances, chances_of, example_of, expected_cost
from teachgym.compiled.jit import kernel
from teachgym.errors import InputError
from teachgym.models import Model, model_of
from teachgym.models.mixture import MIXTURE
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, Seat
from teachgym.registry.specs import inner_agents
from teachgym.rules.batch import RESTART, Batch, Report
from teachgym.rules.teach import draw_guess, pay
from teachgym.scenario import Scenario


def seat_for(learner: AgentLike | Seat, scenario: Scenario, views: tuple[str, ...]) -> Seat | None:
    """None where the rules score the worst case themselves. They cannot guess."""
    spec = learner.spec if isinstance(learner, Seat) else AgentSpec.of(learner)
    if spec == AgentSpec(WORST_CASE) and "guesses" not in views:
        return None
    if _holds_a_mixture(spec):
        raise InputError("a mixture cannot be one of a classroom or of another mixture: put the one mixture outermost")
    seat = learner if isinstance(learner, Seat) else Seat(spec, scenario.concepts)
    seat.require("a learner", "learn", "hypothesis")
    return seat


def _holds_a_mixture(spec: AgentSpec) -> bool:
    members = map(AgentSpec.of, inner_agents("learners", spec.parameters.get("learners")))
    return any(member.source == MIXTURE or _holds_a_mixture(member) for member in members)


def model_in(seat: Seat, generated: bool) -> Model | None:
    """The model that can play for the seat's learner on every class that may come up."""
    model = model_of(seat.agent)
    return model if model and (model.any_table or not generated) else None


def is_hidden(seat: Seat | None) -> bool:
    """Whether it holds a mixture, whose error would tell which learner was drawn."""
    return seat is not None and seat.spec.source == MIXTURE


class AgentInSeat:
    """A learner in Python, in a batch of one game. It has the methods of `ModelBatch`.

    Its episode begins only when it is first asked. A teacher's search may have run other learners of its class since
    the reset, and they may share its module's variables.
    """

    def __init__(self, seat: Seat, batch: Batch) -> None:
        self._seat, self._batch = seat, batch

    def follow(self, commands: NDArray[np.int64], report: Report) -> bool:
        """Teach and score the learner as far as is needed now, and say whether its error is known."""
        batch, command = self._batch, commands.item(0)
        status = batch.games.status[0]
        if command == RESTART:
            self._concepts = batch.scenario_of(0).concepts
            self._truth = self._concepts.truth(batch.target(0))
            self._heard: int | None = None  # how many examples, once its episode has begun
            self._answer: Chances | None = None
        moves, forfeit = int(status["moves"]), bool(status["forfeit"])
        if batch.games.guesses.size and 0 <= command < 2 * len(self._truth) and not forfeit:
            yes = float(self._answer_after(moves - 1)[command >> 1])
            batch.games.guesses[0, moves - 1] = draw_guess(status["seed"], status["moves"], yes)
        # Answering may change a user's learner, so it is asked only when the reward needs it.
        asked = self._seat.builtin or bool(status["over"]) or (batch.terms.dense and command != RESTART)
        if asked:
            cost = expected_cost(self._concepts, self._answer_after(moves - forfeit), self._truth)
            status["cost"] = self._concepts.total_units if forfeit else cost
        report.scores[:, 0] = _pay(batch.terms.dense, batch.games.status, self._concepts.total_units)
        return asked

    def answer(self, game: int) -> Chances | None:
        """What it has answered to the examples so far, if it has been asked."""
        status = self._batch.games.status[game]
        return self._answer if self._heard == status["moves"] - status["forfeit"] else None

    def _answer_after(self, examples: int) -> Chances:
        seat = self._seat
        if self._answer is None or self._heard != examples:
            if self._heard is None:
                seat.begin_episode(self._concepts, int(self._batch.games.status["seed"][0]))
            for action in self._batch.games.history[0, self._heard : examples].tolist():
                seat.guard.call(seat.agent.learn, *example_of(action))
            self._heard, self._answer = examples, None
            self._answer = seat.guard.call(chances_of, seat.agent, self._truth)
        return self._answer


@kernel
def _pay(dense: bool, statuses: Any, total_units: int) -> tuple[float, float]:
    return pay(dense, statuses[0], total_units)
