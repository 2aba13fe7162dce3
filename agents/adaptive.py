import numpy as np

from teachgym.agent import Observation, Proof, Teacher, action_of
from teachgym.agents.mixture import Mixture
from teachgym.agents.parts.memory import Memory
from teachgym.compiled.deadline import checked_time_limit
from teachgym.concepts import ConceptClass
from teachgym.envs.views import NO_GUESS
from teachgym.errors import InputError, TimeLimitError
from teachgym.models.mixture import MIXTURE
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec
from teachgym.solver.adaptive import AdaptiveSearch, Situation
from teachgym.solver.tailored.simulators import under_guard


class Adaptive(Teacher):
    """Teaches a hidden learner best, probing it by its guesses.

    It reaches the least expected error against `learner`, a mixture; any other counts as a mixture of one. Where the
    search is too large, or passes half of `time_limit`, it takes the first example of a lesson that is planned for its
    present belief, and tries again on the next turn.
    """

    deterministic = True

    def __init__(
        self,
        concepts: ConceptClass,
        seed: int | None = None,
        learner: AgentLike = WORST_CASE,
        time_limit: float | None = None,
    ) -> None:
        self._opponent = spec = AgentSpec.of(learner)
        self.learner = spec if spec.source == MIXTURE else Mixture([spec])
        self.time_limit = checked_time_limit(time_limit)
        self._searches: Memory[AdaptiveSearch] = Memory()
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self._played: list[int] = []
        #: What is known of its play in this episode.
        self.proof = Proof.PROVEN

    def act(self, observation: Observation) -> int:
        if not observation["turns_left"]:
            return self.stop
        return under_guard(self._opponent, lambda: self._search(observation))

    def _search(self, observation: Observation) -> int:
        search = self._searches.recall(self.concepts, None, lambda: AdaptiveSearch(self.concepts, self.learner))
        situation = self._situation(observation)
        half = self.time_limit and self.time_limit / 2  # one for the exact search, and one for what replaces it
        try:
            action = search.position(situation, half).best_action()
        except TimeLimitError:
            self.proof, examples = Proof.UNPROVEN, search.blind_lesson(situation, half).examples
            action = action_of(*examples[0]) if examples else None
        self._played = [*situation.history, self.stop if action is None else action]
        return self._played[-1]

    def _situation(self, observation: Observation) -> Situation:
        history = [int(action) for action in observation.get("history", self._played) if action < self.stop]
        guesses = None
        if "guesses" in observation:
            guesses = tuple(bool(guess) for guess in observation["guesses"] if guess != NO_GUESS)
            history = history[: len(guesses)]  # it may be asked twice on one turn
        shown = set(np.flatnonzero(observation["shown"]).tolist())
        if set(history) != shown or (guesses and len(guesses) != len(history)):
            raise InputError(
                "adaptive did not see these examples being shown: let it act on every turn, or add the `history` view"
            )
        target, legal = self.concepts.resolve(observation["target"]), np.asarray(observation["action_mask"][:-1], bool)
        turns, lies = int(observation["turns_left"]), int(observation["lies_left"])
        return Situation(target, turns, lies, legal, tuple(history), guesses)
